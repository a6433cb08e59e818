# The Python source, which travels inside this package. In the repository, inst/python holds links
# to it, and R follows them when it builds or installs the package.

bundled_source <- function() {
  system.file("python", package = "impreg", mustWork = TRUE)
}

# The folder to import impreg from. As in Python, a copy on PYTHONPATH comes first, so that a
# developer's edits need no reinstalling.
source_folder <- function() {
  folders <- c(strsplit(Sys.getenv("PYTHONPATH"), .Platform$path.sep)[[1L]], bundled_source())
  folders[file.exists(file.path(folders, "impreg", "r", "entry.py"))][[1L]]
}

# The libraries that the source needs, written like "numpy>=2.0".
python_requirements <- function() {
  project <- RcppTOML::parseTOML(file.path(bundled_source(), "pyproject.toml"))
  project$project$dependencies
}

# Git for Windows checks a link out as a text file, so there the source has to be copied instead.
copy_source_if_links_failed <- function(installed, checkout) {
  python <- file.path(installed, "python")
  if (dir.exists(file.path(python, "impreg", "templates"))) {
    return(invisible())
  }
  if (!file.exists(file.path(checkout, "impreg", "r", "entry.py"))) {
    stop(
      "This copy of the R package has lost its links to impreg's Python source. Install it from ",
      'a whole checkout: install.packages("CHECKOUT/r_bridge", repos = NULL, type = "source")',
      call. = FALSE
    )
  }
  unlink(file.path(python, c("impreg", "pyproject.toml")), recursive = TRUE)
  file.copy(file.path(checkout, c("impreg", "pyproject.toml")), python, recursive = TRUE)
  unlink(file.path(python, "impreg", "templates"), recursive = TRUE)
  file.copy(file.path(checkout, "templates"), file.path(python, "impreg"), recursive = TRUE)
}

# This runs while the package is being installed, when the working folder is r_bridge/.
if (identical(Sys.getenv("R_PACKAGE_NAME"), "impreg")) {
  copy_source_if_links_failed(Sys.getenv("R_PACKAGE_DIR"), "..")
}
