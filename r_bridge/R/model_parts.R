# What impreg needs of each class of model. insight supplies it, except where a class says more.
#
# The parts are `estimates`, `cov`, `df` (one, or one for each estimate), `nobs` and `about`, and
# where they exist the design `columns`, the `nuisance` that is taken out of them, and `holding`.
# That may refit a simpler model, on `refitted_columns`, to show whether events are too few.

model_parts <- function(model) {
  if (inherits(model, c("mira", "mipo"))) {
    return(pooled_parts(model))
  }
  parts <- if (inherits(model, "lm")) lm_parts(model) else insight_parts(model)
  if (inherits(model, "svyglm")) {
    return(survey_parts(model, parts))
  }
  if (inherits(model, "coxph")) {
    return(cox_parts(model, parts))
  }
  if (inherits(model, "fixest")) {
    return(fixest_parts(model, parts))
  }
  if (inherits(model, "merMod")) {
    return(mixed_parts(model, parts))
  }
  parts <- with_vanished_columns(parts)
  if (inherits(model, "lme")) parts$df <- model$fixDF$X
  if (inherits(model, "nls")) parts$df <- stats::df.residual(model)
  if (inherits(model, "glm")) parts <- glm_parts(model, parts)
  if (inherits(model, "survreg")) parts <- survreg_parts(model, parts)
  if (inherits(model, ordinal_classes)) parts <- ordinal_parts(model, parts)
  parts
}

ordinal_classes <- c("polr", "svyolr", "clm")

# These need nothing beyond base R, so insight need not be installed for them.
lm_parts <- function(model) {
  estimates <- if (inherits(model, "aov")) model$coefficients else stats::coef(model)
  columns <- attempt(stats::model.matrix(model))
  parts <- list(
    estimates = estimates, cov = stats::vcov(model), nobs = stats::nobs(model), columns = columns,
    df = if (inherits(model, "rlm")) Inf else stats::df.residual(model),
    about = model_about(model, attempt(stats::family(model)), stats::nobs(model))
  )
  weights <- default_to(model$prior.weights, model$weights)
  if (!is.null(weights) && length(weights) == NROW(columns)) parts$is_weighted <- weights > 0
  with_terms(parts, model)
}

insight_parts <- function(model) {
  if (!requireNamespace("insight", quietly = TRUE)) {
    refuse('A model of this class needs the package insight. Run install.packages("insight").')
  }
  if (!insight::is_model_supported(model)) {
    return(plain_parts(model))
  }
  found <- insight::get_parameters(model, effects = "fixed", component = "conditional")
  if (anyDuplicated(found$Parameter) || is.null(found$Estimate)) {
    refuse("The model has no single vector of estimates. Give one to from_estimates().")
  }
  estimates <- stats::setNames(found$Estimate, found$Parameter)
  is_mixed <- inherits(model, c("merMod", "lme"))
  own <- attempt(if (is_mixed) nlme::fixef(model) else stats::coef(model))
  if (is.numeric(own) && !is.null(names(own))) estimates <- own # insight takes out backticks
  info <- insight::model_info(model, verbose = FALSE)
  rows <- insight::n_obs(model)
  cov <- default_to(attempt(as.matrix(stats::vcov(model))), insight::get_varcov(model))
  parts <- list(
    estimates = estimates, cov = cov, nobs = rows,
    df = attempt(insight::get_df(model, type = "wald", verbose = FALSE)),
    columns = attempt(insight::get_modelmatrix(model)),
    about = model_about(model, list(family = info$family, link = info$link_function), rows)
  )
  with_terms(parts, model)
}

plain_parts <- function(model) {
  rows <- attempt(stats::nobs(model))
  list(
    estimates = stats::coef(model), cov = attempt(stats::vcov(model)), nobs = rows,
    about = model_about(model, NULL, rows)
  )
}

model_about <- function(model, family, rows) {
  formula <- attempt(stats::formula(model))
  named <- tolower(default_to(family$family, "gaussian"))
  kind <- if (grepl("poisson|negative|negbin|nbinom", named)) "count" else
    if (grepl("binomial", named)) "binomial"
  list(
    name = toString(c(class(model)[[1L]], if (inherits(model, "glm")) sub("[(].*", "", named))),
    formula = if (!is.null(formula)) one_line(formula),
    outcome = if (length(formula) == 3L) one_line(formula[[2L]]),
    family = kind, link = if (!identical(family$link, "identity")) family$link,
    rows = if (!is.null(rows)) as.integer(rows)
  )
}

# Names the term of each column, and the levels of each factor.
with_terms <- function(parts, model) {
  terms <- attempt(stats::terms(model))
  assigned <- attr(parts$columns, "assign")
  if (!is.null(terms) && length(assigned)) {
    labels <- c("(Intercept)", attr(terms, "term.labels"))[assigned + 1L]
    parts$terms <- stats::setNames(labels, colnames(parts$columns))
  }
  if (!isS4(model)) parts$levels <- model$xlevels
  parts
}

# Some models drop a collinear column, and keep no trace of it among their estimates.
with_vanished_columns <- function(parts) {
  vanished <- setdiff(colnames(parts$columns), c(names(parts$estimates), "(Intercept)"))
  if (!length(vanished) || anyNA(parts$columns)) {
    return(parts)
  }
  kept <- qr(parts$columns[, !colnames(parts$columns) %in% vanished, drop = FALSE])
  columns <- parts$columns[, vanished, drop = FALSE]
  is_collinear <- colSums(qr.resid(kept, columns)^2) <= 1e-14 * colSums(columns^2)
  parts$estimates[vanished[is_collinear]] <- NA
  parts
}

mixed_parts <- function(model, parts) {
  parts$df <- Inf # as in lme4's own Wald interval
  parts$estimates <- lme4::fixef(model, add.dropped = TRUE)
  parts$columns <- lme4::getME(model, "X")
  if (anyNA(parts$estimates)) {
    contrasts <- attr(parts$columns, "contrasts")
    parts$columns <- stats::model.matrix(stats::terms(model), stats::model.frame(model), contrasts)
  }
  parts$is_poisson <- stats::family(model)$family == "poisson"
  weights <- c(stats::na.omit(stats::weights(model))) # na.exclude pads them
  parts <- with_terms(parts, model)
  with_outcome(parts, lme4::getME(model, "y"), weights, lme4::getME(model, "offset"), model)
}

glm_parts <- function(model, parts) {
  is_plain <- model$family$family %in% c("binomial", "poisson")
  if (is_plain || inherits(model, "negbin")) parts$df <- Inf
  parts$refits_are_own <- is_plain && identical(class(model), c("glm", "lm")) &&
    model$family$link %in% profiled_links[[parts$about$family]]
  parts$is_poisson <- model$family$family == "poisson"
  if (parts$refits_are_own) check_same_rows(model, parts$columns, model$offset)
  y <- model$fitted.values + model$residuals * model$family$mu.eta(model$linear.predictors)
  with_outcome(parts, default_to(model$y, round(y, 10L)), model$prior.weights, model$offset, model)
}

# Counts trials and not rows, so that a prior's worth does not depend on the data's layout.
with_outcome <- function(parts, y, weights, offset, model = NULL) {
  family <- parts$about$family
  if (is.null(family)) {
    return(parts)
  }
  parts$about$events <- whole_total(weights * y)
  trials <- whole_total(weights)
  if (family == "binomial" && is.null(trials)) { # Weights that are not whole are no repeats.
    outcome <- attempt(stats::model.response(stats::model.frame(model)))
    if (NCOL(outcome) == 2L) trials <- whole_total(outcome[weights > 0, ])
  }
  parts$nobs <- default_to(trials, parts$nobs)
  if (family == "binomial" && parts$nobs > sum(weights > 0)) parts$about$unit <- "trial"
  if (!isTRUE(parts$refits_are_own) && is.null(parts$about$events) && any(weights * y > 0)) {
    weights <- weights / min(1, mean((weights * y)[weights * y > 0])) # Tiny amounts are not few.
  }
  parts$holding <- glm_refits(y, weights, default_to(offset, 0), family, refitted_link(parts))
  parts
}

# Under any other link, refits with the usual one still show that events are too few.
refitted_link <- function(parts) {
  links <- profiled_links[[parts$about$family]]
  c(intersect(parts$about$link, links), links)[[1L]]
}

whole_total <- function(values) {
  rounded <- round(values)
  if (all(abs(values - rounded) < 1e-12 + 1e-9 * rounded)) as.double(sum(rounded))
}

# A model that kept no rows looks its data up by name, and the name may now stand for other data.
check_same_rows <- function(model, columns, offset) {
  kept <- !is.na(model$coefficients)
  gap <- attempt({
    stopifnot(nrow(columns) == length(model$linear.predictors))
    rebuilt <- columns[, kept, drop = FALSE] %*% model$coefficients[kept] + default_to(offset, 0)
    diff(range(rebuilt - model$linear.predictors)) / max(1, abs(rebuilt))
  })
  if (!isTRUE(gap < 1e-6)) {
    refuse(
      "The model's data have changed, or cannot be found, since it was fitted. ",
      "Fit it again with model = TRUE, so that it keeps its rows."
    )
  }
}

survey_covariance <- "from the survey's design"

survey_parts <- function(model, parts) {
  parts$estimates <- model$coefficients[colnames(parts$columns)]
  names(parts$estimates) <- colnames(parts$columns)
  parts$about$covariance <- survey_covariance
  with_outcome(parts, model$y, as.numeric(model$prior.weights > 0), model$offset)
}

# Rubin's rules pool the whole covariance, and mice gives each coefficient Barnard and Rubin's df.
pooled_parts <- function(model) {
  if (inherits(model, "mipo")) {
    refuse("pool() keeps no covariances. Give the analyses themselves, as with() returns them.")
  }
  each <- lapply(model$analyses, model_parts)
  # Separation is looked for in one imputation, which is the least certain.
  parts <- each[[which.max(vapply(each, function(one) max(diag(one$cov), na.rm = TRUE), 0))]]
  if (length(each) < 2L) refuse("Pooling needs at least two imputations.")
  is_alike <- function(one) identical(is.na(one$estimates), is.na(parts$estimates))
  if (!all(vapply(each, is_alike, NA))) {
    refuse("The imputations give the model different coefficients, so they cannot be pooled.")
  }
  kept <- names(which(!is.na(parts$estimates)))
  estimates <- do.call(rbind, lapply(each, function(one) one$estimates[kept]))
  within <- Reduce(`+`, lapply(each, function(one) one$cov[kept, kept, drop = FALSE]))
  parts$cov <- within / length(each) + (1 + 1 / length(each)) * stats::cov(estimates)
  parts$estimates[kept] <- colMeans(estimates)
  pooled <- mice::pool(model)$pooled
  parts$df <- pooled$df[match(kept, pooled$term)]
  parts$about$covariance <- paste("pooled over", length(each), "imputations by Rubin's rules")
  parts$about[c("events", "is_robust")] <- NULL
  parts$refits_are_own <- FALSE
  parts
}

attempt <- function(code) {
  tryCatch(suppressWarnings(code), error = function(error) NULL)
}
