#' Set impreg up
#'
#' Run this once after installing the package. It downloads Python, the libraries that impreg
#' computes with, and Pango, which PDF reports need. Then it tries a fit and a PDF. It needs about
#' 1 GB of disk, and neither a Python of your own nor an administrator's rights.
#'
#' They go in the folder `tools::R_user_dir("impreg", "cache")`. Delete that to remove them,
#' or set `R_USER_CACHE_DIR` in `.Renviron` to move it. Python and Pango come from conda-forge, by
#' the conda that [reticulate::conda_binary()] finds. If there is none,
#' [reticulate::install_miniconda()] installs one first. The libraries come from PyPI.
#'
#' impreg's own Python code is part of the R package, so the two are upgraded together. If a new
#' version needs other libraries, its first error asks you to run this function again.
#'
#' @section Using a Python of your own:
#' A session has one Python. impreg takes the one that is already running, or that
#' `RETICULATE_PYTHON`, `RETICULATE_PYTHON_ENV` or [reticulate::use_python()] names. Failing that it
#' takes the one that this function installed, and failing that one in which the Python package
#' impreg is installed. Your own must be version 3.11 or later, and have a shared library.
#'
#' @param force `TRUE` deletes what was installed before, and starts again.
#' @return The path of the installed Python, invisibly.
#' @examples
#' \dontrun{
#' install_impreg()
#' }
#' @export
install_impreg <- function(force = FALSE) {
  if (!rlang::is_bool(force)) refuse("force must be TRUE or FALSE; got ", shown(force), ".")
  private <- private_environment()
  withr::with_envvar(private_variables(), {
    if (force || !has_private_environment()) create_private_environment(private)
    if (!has_current_libraries()) install_libraries(private)
  })
  try_fit_and_pdf()
  message("impreg is set up, and has fitted a model and written a PDF.", remaining_step())
  invisible(reticulate::virtualenv_python(private$libraries))
}

# conda supplies Python and Pango, and a virtual environment on top of it holds the libraries. That
# keeps the user's own Python packages out, and spares each session a slow `conda activate`.
create_private_environment <- function(private) {
  conda <- find_or_install_conda()
  unlink(private$record)
  unlink(c(private$programs, private$libraries, private$bytecode), recursive = TRUE)
  install_step("Installing Python and Pango", private_folder_advice(), {
    dir.create(private$home, showWarnings = FALSE, recursive = TRUE)
    # reticulate needs Python's shared library, which on Unix is a package of its own.
    versioned <- c("python", if (.Platform$OS.type == "unix") "libpython")
    python <- reticulate::conda_create(
      private$programs, c(paste0(versioned, "=3.12"), "pango"),
      conda = conda, additional_create_args = "--override-channels"
    )
    # reticulate::virtualenv_create() would go through conda, and fail on a path with a space.
    status <- system2(python, c("-m", "venv", shQuote(private$libraries)))
    if (status != 0L) stop("venv ended with status ", status)
  })
}

find_or_install_conda <- function() {
  tryCatch(reticulate::conda_binary(), error = function(error) {
    advice <- paste(
      "Check the internet connection, and that reticulate::miniconda_path() has no space in it",
      "(RETICULATE_MINICONDA_PATH moves it). Or install Miniforge yourself."
    )
    install_step("Installing conda", advice, reticulate::install_miniconda(update = FALSE))
    reticulate::conda_binary()
  })
}

# The record is written last, so an interrupted install never passes for a finished one.
install_libraries <- function(private) {
  requirements <- python_requirements()
  install_step("Installing the libraries", private_folder_advice(), {
    reticulate::virtualenv_install(
      private$libraries, requirements,
      pip_options = c("--quiet", "--disable-pip-version-check", "--no-compile", "--prefer-binary")
    )
    writeLines(requirements, private$record)
  })
}

install_step <- function(step, advice, code) {
  message(step, "...")
  tryCatch(code, error = function(error) {
    refuse(
      step, " failed (", first_line(error), "). ", advice,
      " Then run impreg::install_impreg() again."
    )
  })
}

private_folder_advice <- function() {
  paste0(
    "Check the internet connection, and that you can write 1 GB to ", private_environment()$home,
    " (R_USER_CACHE_DIR moves it)."
  )
}

# The trial has a session of its own, because a session can start only one Python.
try_fit_and_pdf <- function() {
  message("Trying a fit and a PDF...")
  script <- withr::local_tempfile(fileext = ".R")
  writeLines(con = script, c(
    "fit <- impreg::impreg(dist ~ speed, datasets::cars, list(speed = c(3, 5)), n0 = 5)",
    "print(fit)",
    'impreg::write_report(fit, tempfile(fileext = ".pdf"))'
  ))
  libraries <- c(dirname(find.package("impreg")), .libPaths())
  withr::local_envvar(
    R_LIBS = paste(libraries, collapse = .Platform$path.sep),
    RETICULATE_PYTHON = NA, RETICULATE_PYTHON_ENV = NA, PYTHON_SESSION_INITIALIZED = NA
  )
  printed <- suppressWarnings(system2(
    file.path(R.home("bin"), "Rscript"), c("--vanilla", shQuote(script)),
    stdout = TRUE, stderr = TRUE
  ))
  if (!is.null(attr(printed, "status"))) {
    refuse(
      "The trial failed. Run impreg::install_impreg(force = TRUE) to start again. It printed:\n",
      paste(utils::tail(printed, 10L), collapse = "\n")
    )
  }
}

remaining_step <- function() {
  if (!is.null(setting <- python_setting())) {
    paste0(" But ", setting, " names another Python. ", advice_to_drop(setting))
  } else if (reticulate::py_available()) {
    " Restart R before you use it."
  }
}
