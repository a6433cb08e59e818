#' Check a fit against lm
#'
#' Runs [lm()] on the fit's rows, and compares the least-squares estimates, their standard errors,
#' the residual standard deviation, the number of rows and the aliased columns. The tolerance allows
#' for the design's conditioning. A mismatch gives a warning.
#'
#' Absorbed effects enter `lm` as dummies. If that would take too long, the check is against
#' the package fixest instead. Robust errors are compared with those of sandwich or fixest, if that
#' is installed. The result says which were used.
#'
#' A report states the check that its fit carries: use `with_cross_check()` for that. A fit made
#' from an `lm` carries one already.
#'
#' @param fit A fit made by [impreg()].
#' @param data The data to run `lm` on. The default is the rows that were fitted.
#' @return `cross_check()` returns an `impreg_cross_check`: a list of `passed`,
#'   `max_relative_difference`, `tolerance`, `r_version`, `against`, `robust_against`, `problems` in
#'   words, and a `table` by coefficient.
#'   `with_cross_check()` returns the fit, carrying the check.
#' @examples
#' fit <- impreg(mpg ~ wt + hp, mtcars, mean = list(wt = c(-6, -2)), n0 = c(2, 10))
#' cross_check(fit)
#' fit <- with_cross_check(fit)
#' @export
cross_check <- function(fit, data = NULL) {
  check <- if (is.null(data) && is.null(session_of(fit)$frame)) ask_fit(fit, "cross_check_of")
  if (is.null(check)) check <- ask_fit(with_cross_check(fit, data), "cross_check_of")
  check$problems <- as.character(check$problems)
  check$table <- import_table(check$table)
  structure(check, class = "impreg_cross_check")
}

#' @rdname cross_check
#' @export
with_cross_check <- function(fit, data = NULL) {
  checked_on(fit, fitted_frame(fit, data))
}

checked_on <- function(fit, frame) {
  found <- refusing("The cross-check failed in R", {
    if (is.null(fit$grouping)) {
      export_lm(run_lm(frame, fit$contrasts, fit$tol))
    } else {
      export_grouped_check(frame, fit$contrasts, fit$tol, fit$grouping)
    }
  })
  revised_fit(fit, ask_fit(fit, "cross_checked", found))
}

#' @export
print.impreg_cross_check <- function(x, ...) {
  writeLines(c(strwrap(x$text), ""))
  print(x$table, ...)
  invisible(x)
}
