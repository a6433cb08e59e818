#' Linear regression with a prior known only within bounds
#'
#' Fits the model that [lm()] would fit, under every normal prior whose means and strength lie in
#' the ranges given. Each result is the lower and upper bound over that set of priors. The printed
#' fit says whether the bounds are proven, or the best that a search found.
#'
#' With no prior, the fit says which priors would overturn each result: see [breakdown()].
#' [update()] gives it a prior later.
#'
#' The ranges bound each coefficient's prior *mean*, not the coefficient. Coefficients that `mean`
#' does not name get a flat prior, and `n0 = 0` is least squares. A name may also be a factor's
#' term, a combination such as `"a - b"`, or `"."` for every other coefficient but the intercept.
#'
#' Columns labelled by haven count as their codes, and those declared missing as missing, just as
#' in [lm()] with haven loaded.
#'
#' Effects after a bar are absorbed, as in `y ~ x | unit + year`. They are counted, and not
#' estimated one by one. Singletons, degrees of freedom and clustered errors follow the defaults of
#' the package fixest, and `"HC0"` to `"HC3"` those of sandwich.
#'
#' Other fitted models are taken as they come: `glm`, `glm.nb`, `coxph`, `lmer`, `glmer`, `lme`,
#' `svyglm`, those of fixest, the analyses of mice, and whatever else the package insight can read.
#' Priors are on the coefficients' own scale, such as log odds. For a logistic, Poisson or Cox model
#' with its own covariance, a prior on one coefficient meets the real likelihood, which is right
#' even when events are few. Otherwise the estimates are treated as normal, and the output says so.
#'
#' A fit made from an `lm` is cross-checked against it. With a matrix or function as `vcov`, only
#' the model's estimates are used, and they are treated as normally distributed: see
#' [from_estimates()].
#'
#' The object holds no data rows when it is saved, and works in another R process after
#' [saveRDS()]. Errors have the class `impreg_error`, and warnings `impreg_warning`.
#'
#' @param formula A formula, a fitted model or a model frame.
#' @param data,weights,subset,na.action,contrasts,offset As in [lm()], with a formula.
#' @inheritParams impreg_prior
#' @param sigma The errors' standard deviation: a known number, [inverse_gamma()], or `"residuals"`
#'   to take it from the residuals alone, which is the default with `n0`. With `sd` the default is
#'   the ordinary posterior, with a flat prior on its logarithm. With `vcov` or `cluster`, only
#'   `"residuals"` can be given.
#' @param prior An [impreg_prior()], in place of `mean` and the other parts of a prior.
#' @param vcov `"HC0"`, `"HC1"`, `"HC2"` or `"HC3"`, for errors that allow unequal variances. Or the
#'   covariance matrix of a model's estimates, or a function that returns it from the model.
#' @param cluster One or two columns by which the errors are clustered, as in `"firm"` or
#'   `~ firm + year`. For an `lm`, they are looked for in its data.
#' @param df For a model's estimates, the degrees of freedom of Student's t, in place of its own.
#' @param nobs For a model's estimates, the count that gives `n0` its meaning, in place of its own
#'   rows, trials or events.
#' @param tol The tolerance for finding collinear columns, as in [lm.fit()]. An `lm` brings its own.
#' @return An object of class `impreg`, whose `prior` is the [impreg_prior()] and whose `n0` is the
#'   range of strengths in force, also when `sd` was given. With no prior, both are `NULL`.
#' @seealso [summary.impreg()], [impreg-methods], [breakdown()], [tipping()],
#'   [predict.impreg()], [lincom()], [prior_sensitivity()], [plot.impreg()] and [write_report()].
#' @examples
#' impreg(lm(mpg ~ wt + hp, mtcars))
#'
#' fit <- impreg(mpg ~ wt + hp, mtcars, mean = list(wt = c(-6, -2)), sd = list(wt = c(1, 2)))
#' fit
#'
#' impreg(lm(mpg ~ wt + hp, mtcars), mean = list(wt = c(-6, -2)), n0 = c(2, 10))
#'
#' impreg(weight ~ Time | Chick, ChickWeight, list(Time = c(5, 10)), n0 = 20, cluster = ~Chick)
#'
#' logistic <- glm(am ~ wt, binomial, mtcars)
#' impreg(logistic, mean = list(wt = c(-4, 0)), sd = list(wt = 2))
#' @export
impreg <- function(formula, data, mean = NULL, n0 = NULL, sd = NULL, precision = NULL,
                   source = NULL, sigma = NULL, weights, subset,
                   na.action, # nolint: object_name_linter.
                   contrasts = NULL, offset, prior = NULL, vcov = NULL, df = NULL, tol = 1e-7,
                   vary = "separately", cluster = NULL, nobs = NULL) {
  call <- match.call()
  if (missing(formula)) refuse("formula is missing. Give one such as y ~ x, or a fitted lm.")
  is_formula <- is.language(formula) || is.character(formula)
  if (!is_formula) check_absent(call, c(row_arguments, "tol"), "unless a formula comes first")
  prior <- chosen_prior(prior, list(
    mean = mean, n0 = n0, sd = sd, precision = precision, source = source,
    vary = if (!missing(vary)) vary
  ))
  cluster <- cluster_names(refusing("Cannot evaluate cluster. Put its name in quotes", cluster))
  if (takes_estimates(formula, vcov, cluster, df, nobs)) {
    return(fit_other_model(formula, vcov, df, nobs, prior, sigma, call))
  }
  vcov <- as_optional(vcov, as_text, "vcov")
  if (length(cluster)) call$cluster <- cluster
  if (!is_formula) {
    return(fit_model(formula, prior, sigma, call, new_grouping(NULL, cluster, vcov)))
  }
  caller <- parent.frame()
  formula <- refusing("Cannot read the formula", stats::as.formula(formula, caller))
  check_no_bars(without_bar(formula))
  grouping <- new_grouping(bar_effects(formula), cluster, vcov)
  call$formula <- formula
  data <- if (!missing(data)) refusing("Cannot evaluate data", data)
  frame <- build_frame(formula, data, call, caller, grouping)
  fit_frame(frame, contrasts, prior, sigma, as_number(tol, "tol"), call, grouping, data = data)
}

row_arguments <- c("data", "weights", "subset", "na.action", "contrasts", "offset")

# Tells whether only a model's estimates are used, and refuses what cannot go with the answer.
takes_estimates <- function(model, vcov, cluster, df, nobs) {
  is_model <- (is.list(model) || isS4(model)) && !is.data.frame(model)
  is_model <- is_model || inherits(model, "mipo") # mice calls its pooled result a data frame.
  if (inherits(model, "mlm")) refuse("The model has several responses. Fit one at a time.")
  is_other <- is_model && !is_least_squares(model)
  if (is_other && (is.character(vcov) || length(cluster))) {
    refuse(
      "cluster, and a vcov such as \"HC3\", are for least squares. For this model give a matrix ",
      "or a function, such as vcov = sandwich::vcovCL(model, ~ firm)."
    )
  }
  has_covariance <- !is.null(vcov) && !is.character(vcov)
  if (has_covariance && length(cluster)) {
    check_absent(list(cluster = cluster), "cluster", "with a matrix or function as vcov")
  }
  if (!is_other && !has_covariance) {
    given <- Filter(Negate(is.null), list(df = df, nobs = nobs))
    check_absent(given, c("df", "nobs"), "without a matrix or function as vcov")
  }
  is_other || has_covariance
}

check_absent <- function(call, arguments, circumstance) {
  given <- intersect(names(call), arguments)
  if (length(given)) {
    refuse(quoted(given), " cannot be used ", circumstance, ". Leave it out, and name the others.")
  }
}

fit_model <- function(model, prior, sigma, call, grouping) {
  if (is_model_frame(model)) {
    if (length(grouping$cluster)) check_absent(call, "cluster", "with a model frame")
    return(fit_frame(as_lm_frame(model), NULL, prior, sigma, 1e-7, call, grouping))
  }
  if (!(is.list(model) || isS4(model)) || is.data.frame(model)) {
    refuse("formula must be a formula or a fitted model; got ", shown(model), ".")
  }
  frame <- refusing("R could not rebuild the lm's model frame", stats::model.frame(model))
  model <- with_plain_columns(model, frame)
  frame <- model$model
  attr(frame, "terms") <- recalled_terms(model)
  # With the lm's own arguments in the call, update() and model.frame() work as after a formula.
  call$formula <- written_formula(model$call, stats::terms(model))
  taken <- intersect(names(model$call), c(row_arguments, "tol"))
  call[taken] <- as.list(model$call)[taken]
  tol <- lm_tolerance(model)
  if (length(grouping$cluster)) {
    frame <- with_clusters(frame, model, grouping)
    if (anyNA(frame)) model <- run_lm(frame, model$contrasts, tol)
  }
  fit_frame(frame, model$contrasts, prior, sigma, tol, call, grouping, export_lm(model))
}

fit_frame <- function(frame, contrasts, prior, sigma, tol, call, grouping, lm = NULL, data = NULL) {
  exported <- export_model(frame, contrasts, call, python_bridge()$most_columns)
  if (!is.null(grouping)) exported <- with_groups(exported, frame, grouping)
  answer <- ask_python(
    "fit", exported$plain, share_columns(exported$columns), unclass(prior), as_sigma(sigma), tol, lm
  )
  terms <- attr(frame, "terms")
  columns <- intersect(c(all.vars(terms), all.vars(call$offset)), names(data))
  rows <- nrow(frame) + length(attr(frame, "na.action"))
  if (!is.null(call$subset)) {
    rows <- c(rows, NROW(try(eval(terms[[2L]], data, environment(terms)), silent = TRUE)))
  }
  model <- list(
    terms = lean_terms(terms, call, columns, rows), variables = exported$used,
    kinds = exported$kinds,
    columns = columns, xlevels = exported$xlevels, contrasts = exported$contrasts, tol = tol
  )
  model$grouping <- grouping
  new_fit(answer, call, model, list(frame = frame))
}
