# The Python that install_impreg() makes: where it is, and whether it is ready.

# R's folder for data would do too, but on macOS its name has a space, which some condas refuse.
private_environment <- function() {
  home <- normalizePath(tools::R_user_dir("impreg", "cache"), winslash = "/", mustWork = FALSE)
  list(
    home = home,
    programs = file.path(home, "programs"),
    libraries = file.path(home, "libraries"),
    bytecode = file.path(home, "bytecode"),
    record = file.path(home, "libraries", "installed-requirements.txt")
  )
}

has_private_environment <- function() {
  private <- private_environment()
  file.exists(private$record) && file.exists(reticulate::virtualenv_python(private$libraries))
}

has_current_libraries <- function() {
  record <- private_environment()$record
  file.exists(record) && all(python_requirements() %in% readLines(record))
}

# The environment variables under which it is built and started. NA unsets one.
private_variables <- function() {
  private <- private_environment()
  c(
    # Settings that were meant for another Python.
    PYTHONHOME = NA, PYTHONPATH = NA, RETICULATE_PYTHONPATH = NA, PYTHONDONTWRITEBYTECODE = NA,
    # The R library may be read-only, and each session would then compile impreg anew.
    PYTHONPYCACHEPREFIX = private$bytecode,
    # Where WeasyPrint finds Pango on Windows and on macOS.
    WEASYPRINT_DLL_DIRECTORIES = file.path(private$programs, "Library", "bin"),
    DYLD_FALLBACK_LIBRARY_PATH = file.path(private$programs, "lib"),
    # reticulate extends these. Listing them puts them back, for the other programs that R runs.
    Sys.getenv(c("PATH", "LD_LIBRARY_PATH"), unset = NA)
  )
}
