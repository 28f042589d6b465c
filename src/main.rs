//! The `aplikant` command.

fn main() -> std::process::ExitCode {
    aplikant::main()
}
