#' The usual methods of a fitted model
#'
#' A set of priors gives a range wherever `lm` gives a number. There is no single covariance matrix,
#' so `vcov()` stops and explains that, as do `fitted()`, `residuals()`, `anova()`, `logLik()` and
#' `model.matrix()`. The object does not
#' inherit from `lm`, so that no other package takes it for least squares.
#' `coef()` and `confint()` describe the posterior, so they need a fit that has a prior.
#'
#' `model.frame()` returns the rows that were fitted. A saved fit holds none, so after [readRDS()]
#' it evaluates the fit's call again, and refuses if that finds other data.
#'
#' @param object,x,formula A fit made by [impreg()].
#' @param parm The coefficients, by name, term or position, or combinations such as `"a - b"`. The
#'   default is every coefficient.
#' @param complete Whether to keep the rows of aliased coefficients, as for an `lm`.
#' @param level The credible intervals' level.
#' @param exponentiate For a log or logit link, whether to give ratios.
#' @param ... Not used.
#' @return `coef()` returns the bounds on the posterior means, as a matrix with the columns `lower`
#'   and `upper`. `confint()` returns the union of the credible intervals, laid out as for an `lm`.
#'   The others return what they do for an `lm`.
#' @examples
#' fit <- impreg(mpg ~ wt + hp, mtcars, mean = list(wt = c(-6, -2)), n0 = c(2, 10))
#' coef(fit)
#' confint(fit, "wt", level = 0.9)
#' c(nobs(fit), df.residual(fit), sigma(fit))
#' @name impreg-methods
NULL

#' @rdname impreg-methods
#' @export
coef.impreg <- function(object, complete = TRUE, exponentiate = FALSE, ...) {
  check_no_more(...)
  table <- ask_table(object, "summary", 0.95, read_threshold(object, 0, exponentiate))
  table <- on_scale(table, exponentiate)
  if (isFALSE(complete)) table <- table[!is.na(table$ls), ]
  as_bounds(table[c("mean_lower", "mean_upper")], c("lower", "upper"))
}

#' @rdname impreg-methods
#' @export
confint.impreg <- function(object, parm, level = 0.95, exponentiate = FALSE, ...) {
  check_no_more(...)
  table <- ask_table(object, "summary", level, read_threshold(object, 0, exponentiate))
  table <- on_scale(table, exponentiate)
  tails <- format(50 * (1 + c(-level, level)), trim = TRUE, scientific = FALSE, digits = 3L)
  bounds <- as_bounds(table[c("ci_lower", "ci_upper")], paste(tails, "%"))
  if (missing(parm)) {
    return(bounds)
  }
  if (is.character(parm)) {
    parm <- as.character(ask_fit(object, "spelled_out", lapply(unname(parm), as_text, "parm")))
    for (combination in setdiff(parm, rownames(bounds))) {
      row <- lincom(object, combination, level, exponentiate = exponentiate)
      rownames(row) <- combination
      bounds <- rbind(bounds, as_bounds(row[c("ci_lower", "ci_upper")], colnames(bounds)))
    }
  }
  refusing(paste("parm is", shown(parm)), bounds[parm, , drop = FALSE])
}

as_bounds <- function(table, names) {
  matrix(unlist(table, use.names = FALSE), ncol = 2L, dimnames = list(rownames(table), names))
}

#' @rdname impreg-methods
#' @export
vcov.impreg <- function(object, ...) {
  refuse(
    "There is no single covariance matrix: each strength of prior has its own, and the means are ",
    "ranges too. See sd_lower and sd_upper in summary(), or lincom() for a combination."
  )
}

#' @rdname impreg-methods
#' @importFrom stats fitted
#' @export
fitted.impreg <- function(object, ...) {
  refuse(
    "There is no single set of fitted values or residuals. See predict() for their bounds, ",
    'or plot(fit, "residuals") for those of least squares.'
  )
}

#' @rdname impreg-methods
#' @importFrom stats residuals
#' @export
residuals.impreg <- fitted.impreg

#' @rdname impreg-methods
#' @importFrom stats anova
#' @export
anova.impreg <- function(object, ...) {
  refuse(
    "A set of priors is not a fitted lm. For an analysis of variance, AIC or the design matrix, ",
    "use lm(), whose estimates are the column ls of summary()."
  )
}

#' @rdname impreg-methods
#' @importFrom stats logLik
#' @export
logLik.impreg <- anova.impreg

#' @rdname impreg-methods
#' @importFrom stats model.matrix
#' @export
model.matrix.impreg <- anova.impreg

#' @rdname impreg-methods
#' @importFrom stats nobs
#' @export
nobs.impreg <- function(object, ...) {
  ask_fit(object, "attribute", "nobs")
}

#' @rdname impreg-methods
#' @importFrom stats sigma
#' @export
sigma.impreg <- function(object, ...) {
  ask_fit(object, "attribute", "sigma")
}

#' @rdname impreg-methods
#' @importFrom stats df.residual
#' @export
df.residual.impreg <- function(object, ...) {
  ask_fit(object, "attribute", "df_residual")
}

#' @rdname impreg-methods
#' @export
formula.impreg <- function(x, ...) {
  with_bar(stats::formula(stats::terms(x)), x$grouping$effects)
}

#' @rdname impreg-methods
#' @export
terms.impreg <- function(x, ...) {
  terms <- live_terms(x)
  if (is.null(terms)) {
    refuse("This fit has no R model: it was made from estimates, or loaded from a file.")
  }
  attr(terms, "kinds") <- NULL
  terms
}

#' @rdname impreg-methods
#' @export
model.frame.impreg <- function(formula, ...) {
  check_no_more(...)
  complete_rows(fitted_frame(formula))
}
