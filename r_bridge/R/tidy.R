#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics glance
#' @export
generics::glance

# nolint start: object_name_linter.

#' Tidy tables, as in broom
#'
#' There is no `estimate` column, since the posterior mean is a range: see `mean_lower` and
#' `mean_upper`. For a fit with no prior, `tidy()` has the columns of [breakdown()], and those of
#' `glance()` that describe a prior are `NA`.
#'
#' @param x A fit made by [impreg()].
#' @param conf.int Whether to include the credible interval.
#' @param conf.level Its level.
#' @param threshold,exponentiate As in [summary.impreg()].
#' @param ... Not used.
#' @return A tibble, or a data frame if tibble is not installed. `tidy()` has `term` and the columns
#'   of [summary.impreg()], with the interval as `conf.low` and `conf.high`. `glance()` has one row:
#'   `sigma`, `n0_lower`, `n0_upper`, the results of [joint_conflict()], `df.residual`, `nobs`,
#'   and `proven`, which is `FALSE` if the bounds are the best that a search found.
#' @examples
#' fit <- impreg(mpg ~ wt + hp, mtcars, mean = list(wt = c(-6, -2)), n0 = c(2, 10))
#' tidy(fit)
#' glance(fit)
#' @export
tidy.impreg <- function(x, conf.int = TRUE, conf.level = 0.95, threshold = 0,
                        exponentiate = FALSE, ...) {
  check_no_more(...)
  table <- as.data.frame(x, level = conf.level, threshold = threshold, exponentiate = exponentiate)
  if (!has_prior(x)) {
    return(as_tidy(table))
  }
  interval <- match(c("ci_lower", "ci_upper"), names(table))
  names(table)[interval] <- c("conf.low", "conf.high")
  as_tidy(if (isFALSE(conf.int)) table[-interval] else table)
}

#' @rdname tidy.impreg
#' @export
glance.impreg <- function(x, conf.level = 0.95, ...) {
  check_no_more(...)
  n0 <- c(NA_real_, NA_real_)
  joint <- list(p_weakest = NA_real_, p_strongest = NA_real_, conflict = NA_character_)
  proven <- NA
  if (has_prior(x)) {
    n0 <- x$n0
    joint <- joint_conflict(x, conf.level)
    proven <- ask_fit(x, "is_proven")
  }
  as_tidy(data.frame(
    sigma = sigma(x), n0_lower = n0[[1L]], n0_upper = n0[[2L]],
    conflict_p_weakest = joint$p_weakest, conflict_p_strongest = joint$p_strongest,
    conflict = joint$conflict, df.residual = df.residual(x), nobs = nobs(x), proven = proven
  ))
}

# nolint end

as_tidy <- function(table) {
  if (requireNamespace("tibble", quietly = TRUE)) tibble::as_tibble(table) else table
}
