//! Properties against floats and brute force.

#![allow(clippy::float_arithmetic)]

mod index;
mod shapes;

use proptest::prelude::*;

use crate::num::tests::*;
use crate::num::{Num, Point};
