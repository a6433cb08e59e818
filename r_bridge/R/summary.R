#' Bounds on every coefficient
#'
#' Each `_lower` and `_upper` pair is the range over the set of priors. Only printing rounds. For a
#' combination, even one that has a prior, see [lincom()].
#'
#' | column | meaning |
#' |---|---|
#' | `ls`, `ls_se` | the least-squares estimate and its standard error |
#' | `mean_lower`, `mean_upper` | the posterior mean |
#' | `sd_lower`, `sd_upper` | the posterior standard deviation |
#' | `ci_lower`, `ci_upper` | the union of all the priors' equal-tailed credible intervals |
#' | `prob_lower`, `prob_upper` | the probability of exceeding `threshold` |
#' | `verdict` | `above` or `below` the threshold, `inconclusive`, or `prior-dependent` |
#' | `conflict` | between prior and data: `none`, `partial` or `full` |
#'
#' A fit with no prior has no posterior, so its table is that of [breakdown()].
#'
#' @param object,x A fit made by [impreg()].
#' @param level The credible intervals' level.
#' @param threshold A number, or a vector named by coefficient, in which case the others get 0.
#' @param exponentiate For a log or logit link: show results, and read `threshold`, as ratios. The
#'   default threshold is then 1. Priors, sds and standard errors stay on the log scale.
#' @param row.names,optional,... Not used.
#' @return `summary()` returns a `summary.impreg`, whose `coefficients` is the table as a data frame
#'   with a row name for each coefficient. `as.data.frame()` returns it with a `term` column first.
#' @examples
#' fit <- impreg(mpg ~ wt + hp, mtcars, mean = list(wt = c(-6, -2)), sd = list(wt = c(1, 2)))
#' summary(fit, threshold = c(wt = -2))
#' as.data.frame(fit)
#' @export
summary.impreg <- function(object, level = 0.95, threshold = 0, exponentiate = FALSE, ...) {
  check_no_more(...)
  read <- read_threshold(object, threshold, exponentiate)
  coefficients <- if (has_prior(object)) {
    ask_table(object, "summary", level, read)
  } else {
    breakdown(object, level = level, threshold = read)
  }
  structure(class = "summary.impreg", list(
    coefficients = on_scale(coefficients, exponentiate), level = level, threshold = threshold,
    exponentiate = exponentiate, fit = object
  ))
}

#' @export
print.summary.impreg <- function(x, ...) {
  check_not_misspelt(...)
  writeLines(ask_fit(
    x$fit, "detailed_text", as.double(x$level), as_threshold(x$threshold), isTRUE(x$exponentiate)
  ))
  invisible(x)
}

#' @rdname summary.impreg
#' @export
print.impreg <- function(x, ..., level = 0.95, threshold = 0, exponentiate = FALSE) {
  check_not_misspelt(...)
  level <- as_number(level, "level")
  writeLines(ask_fit(x, "brief_text", level, as_threshold(threshold), exponentiate))
  invisible(x)
}

# nolint start: object_name_linter.
#' @rdname summary.impreg
#' @export
as.data.frame.impreg <- function(x, row.names = NULL, optional = FALSE, ...,
                                 level = 0.95, threshold = 0, exponentiate = FALSE) {
  check_not_misspelt(...)
  as.data.frame(summary(x, level, threshold, exponentiate))
}

#' @export
as.data.frame.summary.impreg <- function(x, row.names = NULL, optional = FALSE, ...) {
  check_not_misspelt(...)
  list2DF(c(list(term = rownames(x$coefficients)), x$coefficients))
}
# nolint end

ask_table <- function(fit, name, level, threshold) {
  import_table(ask_fit(fit, "table", name, as_number(level, "level"), as_threshold(threshold)))
}
