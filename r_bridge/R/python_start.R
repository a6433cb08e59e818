# Choosing a Python, importing impreg in it, and what to do when that fails.

import_entry <- function() {
  # Otherwise reticulate would download a Python of its own, unasked.
  if (!nzchar(Sys.getenv("RETICULATE_USE_MANAGED_VENV"))) {
    withr::local_envvar(RETICULATE_USE_MANAGED_VENV = "no")
  }
  if (!reticulate::py_available()) {
    # A process keeps the first OpenSSL that it loads. This loads R's, as R's packages need that
    # one and impreg needs none.
    libcurlVersion()
    if (is.null(python_setting())) {
      # reticulate would take an empty one for a path.
      withr::local_envvar(RETICULATE_PYTHON = NA, RETICULATE_PYTHON_ENV = NA)
      if (has_private_environment()) use_private_python() else use_python_with_impreg()
    }
  }
  entry <- tryCatch(import_from_source("impreg.r.entry"), error = refuse_python)
  version <- getNamespaceVersion("impreg")[[1L]]
  if (!identical(entry$VERSION, version)) {
    refuse(
      "impreg is version ", version, " in R, but Python has loaded version ", entry$VERSION,
      " from ", entry$`__file__`, ". Take that copy off PYTHONPATH if it is there, restart R, ",
      "and call impreg before any Python code imports it."
    )
  }
  entry
}

# Importing makes no garbage, so Python's search for it is paused.
import_from_source <- function(module) {
  collector <- reticulate::import("gc")
  if (collector$isenabled()) on.exit(collector$enable())
  collector$disable()
  reticulate::import_from_path(module, source_folder())
}

# The name of the setting by which the user chose a Python, if any.
python_setting <- function() {
  variables <- c("RETICULATE_PYTHON", "RETICULATE_PYTHON_ENV")
  set <- variables[nzchar(Sys.getenv(variables))]
  # reticulate has no exported way to tell that use_python() was called.
  required <- asNamespace("reticulate")$.globals$required_python_version
  if (length(set)) set[[1L]] else if (!is.null(required)) "use_python()"
}

# The variables last until the caller returns.
use_private_python <- function(caller = parent.frame()) {
  if (!has_current_libraries()) {
    refuse("This version of impreg needs newer Python libraries. Run impreg::install_impreg().")
  }
  variables <- c(private_variables(), VIRTUAL_ENV = private_environment()$libraries)
  withr::local_envvar(variables, .local_envir = caller)
}

# Looking does not start Python, so after a refusal the session can still use install_impreg()'s.
use_python_with_impreg <- function() {
  found <- withr::with_options(
    list(show.error.messages = FALSE), # reticulate prints an error for each Python that is broken.
    try(suppressWarnings(reticulate::py_discover_config("impreg")))
  )
  if (!is.list(found) || is.null(found$required_module_path) || is.null(found$libpython)) {
    refuse("impreg is not set up yet. Run impreg::install_impreg(), which is needed only once.")
  }
  reticulate::use_python(found$python, required = FALSE)
}

# `error` came from starting Python, or from importing a library in it.
refuse_python <- function(error) {
  running <- if (reticulate::py_available()) reticulate::py_config()
  setting <- python_setting()
  in_use <- if (is.null(running)) Sys.getenv("VIRTUAL_ENV") else running$virtualenv
  if (is.null(setting) && is_same_folder(in_use, private_environment()$libraries)) {
    refuse(
      "impreg's Python is damaged (", first_line(error), "). ",
      "Restart R, and run impreg::install_impreg(force = TRUE)."
    )
  }
  refuse(
    "impreg cannot use the Python ",
    if (is.null(setting)) "of this session" else paste("that", setting, "names"),
    " (", first_line(error), "). ",
    if (!has_private_environment()) "Run impreg::install_impreg(), which gives impreg a Python. ",
    if (is.null(setting)) {
      "Restart R, and call impreg before anything else starts Python."
    } else {
      advice_to_drop(setting)
    },
    advice_to_keep(running)
  )
}

advice_to_drop <- function(setting) {
  place <- if (setting == "use_python()") {
    "your script or .Rprofile"
  } else {
    ".Renviron, your shell's profile or your editor's Python options"
  }
  paste0("To use impreg's own Python, remove ", setting, " from ", place, ", and restart R.")
}

# Only an environment is offered this, since Debian's and Homebrew's own Pythons refuse pip.
advice_to_keep <- function(config) {
  if (is.null(config) || config$version < "3.11") {
    return(NULL)
  }
  is_environment <- nzchar(config$virtualenv) || identical(config$conda, "True")
  if (!is_environment || !reticulate::py_module_available("pip")) {
    return(NULL)
  }
  paste(
    "\n\nOr, to keep this Python, run this in a terminal and restart R:\n\n ",
    shQuote(config$python), "-m pip install", paste(shQuote(python_requirements()), collapse = " ")
  )
}

is_same_folder <- function(one, other) {
  dir.exists(one) && normalizePath(one) == normalizePath(other, mustWork = FALSE)
}

first_line <- function(error) {
  sub("[.]?(\n.*)?$", "", conditionMessage(error))
}
