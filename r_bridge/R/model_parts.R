# What impreg needs of each class of model. insight supplies it, except where a class says more.
#
# The parts are `estimates`, `cov`, `df` (one, or one for each estimate), `nobs` and `about`, and
# where they exist the design `columns`, the `nuisance` that is taken out of them, and `holding`.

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
    parts$df <- Inf # as in lme4's own Wald interval
    parts$columns <- lme4::getME(model, "X")
    parts <- with_dropped_columns(parts, lme4::fixef(model, add.dropped = TRUE), model)
    weights <- stats::na.omit(stats::weights(model)) # na.exclude pads them
    return(with_outcome(parts, lme4::getME(model, "y"), c(weights), lme4::getME(model, "offset")))
  }
  if (inherits(model, "lme")) parts$df <- model$fixDF$X
  if (inherits(model, "glm")) parts <- glm_parts(model, parts)
  parts
}

# These need nothing beyond base R, so insight need not be installed for them.
lm_parts <- function(model) {
  estimates <- if (inherits(model, "aov")) model$coefficients else stats::coef(model)
  columns <- attempt(stats::model.matrix(model))
  parts <- list(
    estimates = estimates, cov = stats::vcov(model), nobs = stats::nobs(model), columns = columns,
    df = if (inherits(model, "rlm")) Inf else stats::df.residual(model),
    about = model_about(model, attempt(stats::family(model)), stats::nobs(model))
  )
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

with_dropped_columns <- function(parts, estimates, model) {
  if (anyNA(estimates)) {
    parts$estimates <- estimates
    parts$columns <- stats::model.matrix(stats::terms(model), stats::model.frame(model))
  }
  with_terms(parts, model)
}

glm_parts <- function(model, parts) {
  is_plain <- model$family$family %in% c("binomial", "poisson")
  if (is_plain || inherits(model, "negbin")) parts$df <- Inf
  parts$refits_are_own <- is_plain && identical(class(model), c("glm", "lm")) &&
    model$family$link %in% profiled_links[[parts$about$family]]
  if (parts$refits_are_own) check_same_rows(model, parts$columns, model$offset)
  y <- model$fitted.values + model$residuals * model$family$mu.eta(model$linear.predictors)
  with_outcome(parts, default_to(model$y, round(y, 10L)), model$prior.weights, model$offset)
}

# Counts trials and not rows, so that a prior's worth does not depend on the data's layout.
with_outcome <- function(parts, y, weights, offset) {
  family <- parts$about$family
  if (is.null(family)) {
    return(parts)
  }
  are_counts <- all(abs(weights - round(weights)) < 1e-8)
  if (are_counts) {
    parts$nobs <- sum(round(weights))
    parts$about$events <- round(sum(weights * y), 6L)
    if (family == "binomial" && any(weights > 1)) parts$about$unit <- "trial"
  }
  # Under any other link, refits with the usual one still show separation.
  link <- c(intersect(parts$about$link, profiled_links[[family]]), profiled_links[[family]])[[1L]]
  parts$holding <- glm_refits(y, weights, default_to(offset, 0), family, link)
  parts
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

survey_parts <- function(model, parts) {
  parts$estimates <- model$coefficients[colnames(parts$columns)]
  names(parts$estimates) <- colnames(parts$columns)
  parts$about$covariance <- "from the survey's design"
  with_outcome(parts, model$y, as.numeric(model$prior.weights > 0), model$offset)
}

cox_parts <- function(model, parts) {
  if (inherits(model, "coxphms")) refuse("A multi-state model must go to from_estimates().")
  parts[c("df", "nobs")] <- list(Inf, model$nevent)
  parts$about[c("family", "link", "unit")] <- list("cox", "log", "event")
  parts$about[c("rows", "events")] <- list(as.integer(model$n[[1L]]), as.double(model$nevent))
  if (inherits(model, "clogit")) parts$about[c("family", "link")] <- list("binomial", "logit")
  if (!is.null(model$naive.var)) parts$about$covariance <- "robust"
  parts$terms <- stats::setNames(
    rep(names(model$assign), lengths(model$assign)), names(model$coefficients)[unlist(model$assign)]
  )
  if (inherits(model, "coxph.penal") || length(attr(model$terms, "specials")$tt)) {
    return(parts)
  }
  frame <- attempt(stats::model.frame(model))
  parts$columns <- attempt(stats::model.matrix(model))
  check_same_rows(model, parts$columns, stats::model.offset(frame))
  layers <- survival::untangle.specials(model$terms, "strata", 1L)$vars
  layer <- if (length(layers)) survival::strata(frame[layers]) else 1L
  parts$nuisance <- function(columns) {
    columns - apply(columns, 2L, stats::ave, rep_len(layer, nrow(columns)))
  }
  parts$holding <- cox_refits(model, frame)
  parts$refits_are_own <- is.null(model$naive.var) && !inherits(model, "svycoxph")
  weights <- stats::model.weights(frame)
  if (parts$refits_are_own && !is.null(weights) && all(weights == round(weights))) {
    y <- default_to(model$y, stats::model.response(frame))
    parts$nobs <- parts$about$events <- as.double(sum(weights * y[, ncol(y)]))
  }
  parts
}

fixest_parts <- function(model, parts) {
  is_t <- identical(colnames(fixest::coeftable(model))[[3L]], "t value")
  parts$df <- if (is_t) fixest::degrees_freedom(model, "t") else Inf
  parts$about$name <- model$method
  kind <- attributes(fixest::se(model))
  kind <- default_to(kind$vcov_type, kind$type)
  if (!identical(kind, "IID")) parts$about$covariance <- kind
  parts$columns <- attempt(stats::model.matrix(model, type = "rhs", collin.rm = FALSE))
  parts$estimates <- parts$estimates[names(parts$estimates) != ".theta"]
  parts$estimates[model$collin.var] <- NA
  if (!is.null(model$fixef_id)) {
    parts$nuisance <- function(columns) fixest::demean(columns, model$fixef_id, tol = 1e-11)
  }
  names <- names(parts$estimates)
  labels <- attr(stats::terms(model$fml), "term.labels")
  parts$terms <- stats::setNames(vapply(names, term_of, "", labels), names)
  if (is.null(parts$about$family)) {
    return(parts)
  }
  if (is.null(parts$columns)) {
    means <- model$fitted.values
    if (min(means, if (parts$about$family == "binomial") 1 - means) < 1e-6) {
      refuse(
        "Some fitted values are extreme, as under separation, and the model's data cannot be ",
        "found to check. Fit it again with data.save = TRUE."
      )
    }
    return(parts)
  }
  y <- stats::model.matrix(model, type = "lhs")
  with_outcome(parts, y, default_to(model$weights, rep(1, length(y))), model$offset)
}

# A factor's columns are named by its term and then a level, and those of i(g) as g::level.
term_of <- function(name, labels) {
  stems <- sub("^i[(]([^,()]+).*", "\\1::", labels)
  is_product <- grepl(":", gsub("::", "", name, fixed = TRUE), fixed = TRUE)
  fitting <- labels[startsWith(name, stems) & !is_product]
  if (length(fitting)) fitting[[which.max(nchar(fitting))]] else name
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
  parts$about$events <- NULL
  parts$refits_are_own <- FALSE
  parts
}

attempt <- function(code) {
  tryCatch(suppressWarnings(code), error = function(error) NULL)
}
