#' Quote one result in a line of text
#'
#' The numbers are rounded as in [impreg_table()]. While knitr writes LaTeX, the text is LaTeX.
#'
#' | `part` | gives |
#' |---|---|
#' | `"result"` | the posterior mean and interval in words, and any conflict with the prior |
#' | `"estimate"`, `"interval"`, `"verdict"` | that cell of the table |
#' | `"mean"`, `"prior_mean"`, `"prior_sd"` | the same, for a fit that has a prior |
#' | `"probability"` | in words, the posterior probability of the verdict's side of `threshold` |
#' | `"probability_above"`, `"probability_below"` | the number alone, for that side |
#' | `"sceptic_sd"`, `"safe_mean"` | for a fit with no prior, the limits of [breakdown()] |
#'
#' @param fit A fit made by [impreg()], an `lm`, or another model.
#' @param what A coefficient's name, or a combination such as `"a - b"` or `c(a = 1, b = -1)`.
#' @param part What to quote.
#' @inheritParams summary.impreg
#' @param latex Whether to write LaTeX.
#' @return One string.
#' @examples
#' fit <- impreg(mpg ~ wt + hp, mtcars, mean = list(wt = c(-6, -2)), sd = list(wt = c(1, 2)))
#' in_text(fit, "wt")
#' in_text(fit, "wt", "interval", level = 0.9)
#' @export
in_text <- function(fit, what, part = "result", level = 0.95, threshold = 0, exponentiate = FALSE,
                    latex = isNamespaceLoaded("knitr") && knitr::is_latex_output()) {
  ask_fit(
    as_fit(fit), "in_text", as_quantity(what), as_text(part, "part"), as_number(level, "level"),
    as_threshold(threshold), exponentiate, isTRUE(latex)
  )
}
