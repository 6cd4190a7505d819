//! The `ciyi` command. It is a library too, so that the Python package can carry it.

fn main() -> std::process::ExitCode {
    ciyi_cli::main(std::env::args_os()).into()
}
