#' Exchange a fit with Python and the command line
#'
#' The file is versioned JSON, and holds no data rows. A loaded fit answers every question and
#' writes reports. It predicts if its formula uses only the functions that Python's formulas allow.
#' Within R, [saveRDS()] keeps a fit whatever its formula.
#'
#' @param fit A fit made by [impreg()].
#' @param path The file. `load_fit()` also opens a report.
#' @return `save_fit()` returns `path`, invisibly. `load_fit()` returns an object of class `impreg`.
#' @examples
#' fit <- impreg(mpg ~ wt + hp, mtcars, mean = list(wt = c(-6, -2)), n0 = c(2, 10))
#' path <- save_fit(fit, tempfile(fileext = ".json"))
#' coef(load_fit(path))
#' @export
save_fit <- function(fit, path) {
  ask_fit(fit, "save", as_path(path))
  invisible(path)
}

#' @rdname save_fit
#' @export
load_fit <- function(path) {
  new_fit(ask_python("load", as_path(path)), call("load_fit", path = path))
}
