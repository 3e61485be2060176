fn main() -> std::process::ExitCode {
    gitsworn::cli::main()
}
