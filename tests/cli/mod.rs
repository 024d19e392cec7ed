//! The command, end to end, in temporary folders.

mod arguments;
mod desk;
mod files;
mod new;
mod results;
mod running;
