//! The command, end to end, in temporary folders.
#![allow(clippy::unwrap_used, clippy::panic)]

mod arguments;
mod desk;
mod files;
mod new;
mod results;
mod running;
