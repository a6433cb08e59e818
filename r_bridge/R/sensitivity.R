#' What the prior says, and whether the conclusion survives it
#'
#' `prior_summary()` has the columns of [summary.impreg()] from `mean_lower` to `prob_upper`, before
#' the data. Other objects go to rstantools' generic of the same name, so the two packages can be
#' loaded in either order.
#'
#' `prior_sensitivity()` has, for each coefficient and then each combination with a prior:
#'
#' | column | meaning |
#' |---|---|
#' | `conflict_distance` | from the least-squares estimate to the range of prior means |
#' | `conflict_p_weakest`, `conflict_p_strongest` | its tail probability, at each end of strength |
#' | `conflict` | `full` if both are below `1 - level`, `partial` if one is, else `none` |
#' | `sceptic_n0` | the strength at which a prior centred on `threshold` overturns the finding |
#' | `tipping_n0` | the least strength at which your own means put `threshold` in the interval |
#' | `contamination` | the share of the prior that could be moved anywhere, keeping the verdict |
#'
#' `contamination` is given for a prior by `sd` on one quantity, with a verdict of `above` or
#' `below`. The two strengths are in observations; [tipping()] answers in your prior's own unit.
#'
#' `joint_conflict()` tests the bounded coefficients together: correlated ones can conflict with the
#' data jointly while none does alone. `canonical()` gives the ranges of the canonical parameter in
#' Walter's model, which has `n0` and a prior mean for every coefficient.
#'
#' @param object,fit A fit made by [impreg()].
#' @inheritParams summary.impreg
#' @param ... For `prior_summary()` of a fit, `level`, `threshold` and `exponentiate`.
#' @return A data frame with a named row for each quantity. That of `joint_conflict()` has one row.
#' @examples
#' fit <- impreg(mpg ~ wt + hp, mtcars, mean = list(wt = c(-1, 0)), sd = list(wt = c(0.5, 1)))
#' prior_summary(fit)
#' prior_sensitivity(fit)
#' joint_conflict(fit)
#' @export
prior_sensitivity <- function(fit, level = 0.95, threshold = 0, exponentiate = FALSE) {
  ask_table(fit, "prior_sensitivity", level, read_threshold(fit, threshold, exponentiate))
}

#' @rdname prior_sensitivity
#' @export
prior_summary <- function(object, ...) {
  if (!inherits(object, "impreg") && requireNamespace("rstantools", quietly = TRUE)) {
    return(rstantools::prior_summary(object, ...))
  }
  summarise_prior(object, ...)
}

#' @rawNamespace S3method(rstantools::prior_summary, impreg, summarise_prior)
summarise_prior <- function(object, level = 0.95, threshold = 0, exponentiate = FALSE, ...) {
  check_no_more(...)
  threshold <- read_threshold(object, threshold, exponentiate)
  on_scale(ask_table(object, "prior_summary", level, threshold), exponentiate)
}

#' @rdname prior_sensitivity
#' @export
joint_conflict <- function(fit, level = 0.95) {
  list2DF(ask_fit(fit, "joint_conflict", as_number(level, "level")))
}

#' @rdname prior_sensitivity
#' @export
canonical <- function(fit) {
  import_table(ask_fit(fit, "canonical"))
}
