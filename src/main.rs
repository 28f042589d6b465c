//! The `aplikant` command.

/// Reading a PDF is mostly making and dropping small objects, at which the system's allocator is slow.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    aplikant::main()
}
