#' Questions about one coefficient or a combination
#'
#' `lincom()` is a row of [summary.impreg()] for a linear combination, with the two strengths of
#' [prior_sensitivity()], and `prior_lincom()` is its row of [prior_summary()]. `probability()`
#' bounds the posterior probability of a range, and `quantile()` a posterior quantile.
#' `extreme_prior()` finds the single prior that attains a bound, which [with_prior()] can fit.
#'
#' @section Many combinations:
#' `lincom()` and `prior_lincom()` also take several, and give a labelled row for each: a named list
#' or character vector, as in `c("B minus A" = "gB - gA")`; a matrix whose columns are named by
#' coefficient; or a grid of the package emmeans, as in `pairs(emmeans(fit, "g"))`. The grid may
#' also come from the `lm` or other model behind the fit. Results are on the scale of the
#' coefficients, and have no adjustment for multiplicity. `threshold` may be named by label.
#'
#' @param fit,x A fit made by [impreg()].
#' @param what A coefficient's name, or a combination such as `"a - b"`, `"(a + b) / 2"` or
#'   `c(a = 1, b = -1)`. The text is parsed, never run.
#' @param level The credible interval's level.
#' @param threshold The value that the verdict and the probabilities refer to.
#' @param exponentiate For a log or logit link: show results, and read `threshold`, as ratios. The
#'   default threshold is then 1. Priors, sds and standard errors stay on the log scale.
#' @param above,below The ends of the range, which are ratios only with `exponentiate`.
#' @param probs,q Probabilities. The two names mean the same.
#' @param bound A column of the summary, such as `"ci_upper"`.
#' @param ... Not used.
#' @return `lincom()` and `prior_lincom()` return a data frame with a row for each combination, and
#'   `extreme_prior()` an [impreg_prior()].
#'   `probability()` and `quantile()` return `c(lower = , upper = )`; for several `probs`, a matrix
#'   with a row for each.
#' @examples
#' fit <- impreg(weight ~ group, PlantGrowth, mean = list(group = c(-0.5, 0.5)), n0 = c(2, 10))
#' lincom(fit, "grouptrt2 - grouptrt1")
#' lincom(fit, c("1 against control" = "grouptrt1", "2 against 1" = "grouptrt2 - grouptrt1"))
#' probability(fit, "grouptrt2", above = 0)
#' quantile(fit, "grouptrt2", c(0.1, 0.9))
#' extreme_prior(fit, "grouptrt2", "ci_lower")
#' @export
lincom <- function(fit, what, level = 0.95, threshold = 0, exponentiate = FALSE) {
  threshold <- read_threshold(fit, threshold, exponentiate)
  on_scale(ask_combinations(fit, "lincom", what, level, threshold), exponentiate)
}

#' @rdname lincom
#' @export
prior_lincom <- function(fit, what, level = 0.95, threshold = 0, exponentiate = FALSE) {
  threshold <- read_threshold(fit, threshold, exponentiate)
  on_scale(ask_combinations(fit, "prior_lincom", what, level, threshold), exponentiate)
}

ask_combinations <- function(fit, question, what, level, threshold) {
  level <- as_number(level, "level")
  threshold <- as_threshold(threshold)
  if (missing(what) || !are_several(what)) {
    return(import_table(ask_fit(fit, "row", question, as_quantity(what), level, threshold)))
  }
  several <- as_several(what, list(fit))
  import_table(ask_fit(fit, "rows", paste0(question, "s"), several, level, threshold))
}

#' @rdname lincom
#' @export
probability <- function(fit, what, above = -Inf, below = Inf, exponentiate = FALSE) {
  unlist(ask_fit(
    fit, "probability", as_quantity(what), as_number(above, "above"), as_number(below, "below"),
    exponentiate
  ))
}

#' @rdname lincom
#' @importFrom stats quantile
#' @export
quantile.impreg <- function(x, what, probs = c(0.025, 0.5, 0.975), q = probs,
                            exponentiate = FALSE, ...) {
  check_no_more(...)
  if (missing(what)) refuse('what is missing. Name a coefficient, as in quantile(fit, "x", 0.9).')
  bounds <- vapply(q, FUN.VALUE = c(lower = 0, upper = 0), function(one) {
    unlist(ask_fit(x, "quantile", as_quantity(what), as_number(one, "probs"), exponentiate))
  })
  colnames(bounds) <- sprintf("%s%%", 100 * q)
  if (length(q) == 1L) bounds[, 1L] else t(bounds)
}

#' @rdname lincom
#' @export
extreme_prior <- function(fit, what, bound, level = 0.95, threshold = 0, exponentiate = FALSE) {
  import_prior(ask_fit(
    fit, "extreme_prior", as_quantity(what), as_text(bound, "bound"), as_number(level, "level"),
    as_threshold(read_threshold(fit, threshold, exponentiate))
  ))
}
