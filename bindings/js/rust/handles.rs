//! The objects that JavaScript holds, by number.

use std::any::Any;
use std::cell::{Cell, Ref, RefCell, RefMut};
use std::collections::BTreeMap;
use std::rc::Rc;

use lockcast::Rules;
use wasm_bindgen::JsValue;

use crate::fault::Fault;
use crate::input::{FromJs, property};
use crate::output::ToJs;

thread_local! {
    static OBJECTS: RefCell<BTreeMap<u64, Rc<dyn Any>>> = RefCell::default();
    /// Numbers are never reused, so one that was freed names nothing.
    static LAST_ID: Cell<u64> = const { Cell::new(0) };
}

pub fn remove(id: f64) {
    drop(OBJECTS.with_borrow_mut(|objects| objects.remove(&(id as u64))));
}

/// An object on its way out. JavaScript gets its number.
pub struct Owned<T>(pub T);

impl<T: Any> ToJs for Owned<T> {
    fn to_js(self, _: Option<&Rules>) -> JsValue {
        LAST_ID.set(LAST_ID.get() + 1);
        let object = Rc::new(RefCell::new(self.0));
        OBJECTS.with_borrow_mut(|objects| objects.insert(LAST_ID.get(), object));
        (LAST_ID.get() as f64).into()
    }
}

/// An object of any class on its way in: whatever has a `handle`.
pub struct AnyHandle(Rc<dyn Any>);

impl AnyHandle {
    pub fn of<T: Any>(&self) -> Option<Handle<T>> {
        self.0.clone().downcast().ok().map(Handle)
    }
}

impl FromJs for AnyHandle {
    fn from_js(value: &JsValue, _: Option<&Rules>) -> Result<Self, Fault> {
        let id = property(value, "handle").as_f64();
        let id = id.ok_or_else(|| Fault::expected("one of lockcast's objects", value))?;
        let object = OBJECTS.with_borrow(|objects| objects.get(&(id as u64)).cloned());
        object.map(Self).ok_or_else(|| Fault::new("freed", "this object has been freed"))
    }
}

pub struct Handle<T>(Rc<RefCell<T>>);

impl<T> Handle<T> {
    pub fn read(&self) -> Result<Ref<'_, T>, Fault> {
        self.0.try_borrow().map_err(|_| busy())
    }

    /// Takes the object out of the table.
    pub fn into_inner(self) -> Result<T, Fault> {
        drop(self.write()?);
        let address = Rc::as_ptr(&self.0);
        OBJECTS
            .with_borrow_mut(|all| all.retain(|_, it| !std::ptr::addr_eq(Rc::as_ptr(it), address)));
        Rc::into_inner(self.0).map(RefCell::into_inner).ok_or_else(busy)
    }

    pub fn write(&self) -> Result<RefMut<'_, T>, Fault> {
        self.0.try_borrow_mut().map_err(|_| busy())
    }
}

impl<T: Any> FromJs for Handle<T> {
    fn from_js(value: &JsValue, rules: Option<&Rules>) -> Result<Self, Fault> {
        AnyHandle::from_js(value, rules)?.of().ok_or_else(wrong_class)
    }
}

pub fn wrong_class() -> Fault {
    Fault::bad_argument("this object is of another class")
}

fn busy() -> Fault {
    Fault::new("busy", "it is in the middle of a call: use the view and outbox that were passed in")
}
