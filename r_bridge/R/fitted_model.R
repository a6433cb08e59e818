# Fitting from a model that is not least squares, or that comes with another covariance.

fit_other_model <- function(model, vcov, df, nobs, prior, sigma, call) {
  if (is.language(model) || is.atomic(model)) {
    refuse("vcov goes with a fitted model, such as lm(y ~ x, data); got ", shown(model), ".")
  }
  parts <- refusing("Cannot take estimates from the model", model_parts(model))
  if (!is.numeric(parts$estimates) || is.matrix(parts$estimates)) {
    refuse("coef() of the model is not a vector. Give its estimates to from_estimates().")
  }
  check_finite_estimates(parts)
  if (is.function(vcov)) vcov <- refusing("Cannot take estimates from the model", vcov(model))
  if (!is.null(vcov)) parts <- with_given_covariance(parts, vcov)
  if (!is.null(df)) parts$df <- as_number(df, "df")
  if (!is.null(nobs)) parts[c("nobs", "is_poisson")] <- list(nobs, FALSE)
  if (is.null(parts$cov)) refuse("The model gives no covariance. Give one as vcov.")
  if (is.null(parts$nobs)) refuse("The model does not count its observations. Give nobs.")
  coding <- model_coding(model, parts)
  parts$about$unpredicted <- unpredicted_part(model, coding)
  exported <- c(export_parts(parts), list(coding = coding$plain))
  answer <- ask_python("from_model", exported, unclass(prior), as_sigma(sigma))
  new_fit(answer, call, list(coding = coding$kept), list(coded_rows = coding$frame))
}

estimated_names <- function(parts) {
  names(parts$estimates)[!is.na(parts$estimates)]
}

# A model's covariance may also cover aliased columns, cut points or a scale.
covariance_of <- function(cov, estimated, argument) {
  if (isS4(cov)) cov <- as.matrix(cov)
  if (all(estimated %in% intersect(rownames(cov), colnames(cov)))) {
    cov <- cov[estimated, estimated, drop = FALSE]
  }
  as_square(cov, argument, estimated)
}

with_given_covariance <- function(parts, vcov) {
  given <- covariance_of(vcov, estimated_names(parts), "vcov")
  own <- attempt(covariance_of(parts$cov, estimated_names(parts), "vcov"))
  is_own <- identical(dim(own), dim(given)) && isTRUE(all(abs(given - own) <= 1e-8 * abs(own)))
  if (!is_own) {
    parts$about$covariance <- "given by the user"
    parts$about$is_robust <- TRUE
    parts$refits_are_own <- FALSE
  }
  parts$cov <- given
  parts$df <- covariance_df(vcov, parts$df)
  parts
}

# fixest's covariances carry their own df, which for a clustered one counts the clusters.
covariance_df <- function(vcov, model_df) {
  if (any(is.finite(model_df))) default_to(attr(vcov, "df.t"), model_df) else model_df
}

# Where a model cannot be refitted, separation shows as a standard error too large to be meant.
check_finite_estimates <- function(parts) {
  if (!is.null(parts$holding) || !isTRUE(parts$about$link %in% unlist(profiled_links))) {
    return(invisible())
  }
  cov <- default_to(parts$model_based_cov, parts$cov) # A robust error can be small.
  names <- intersect(estimated_names(parts), colnames(parts$columns))
  names <- setdiff(intersect(names, rownames(cov)), "(Intercept)")
  # This is each error in units of the linear predictor, for the part of its column that is its own.
  is_vast <- attempt({
    columns <- parts$columns[, names, drop = FALSE]
    inverse <- solve(stats::cov(columns))
    reach <- sweep(columns %*% inverse, 2L, sqrt(diag(cov)[names]) / diag(inverse), `*`)
    apply(reach, 2L, function(each) stats::sd(each) > 15 || diff(range(each)) > 200)
  })
  if (any(is_vast, na.rm = TRUE)) {
    refuse(
      "The data give ", quoted(names[which(is_vast)]), " no finite estimate (separation), so ",
      "the normal approximation that this model needs would be wrong. Fit a plain logistic, ",
      "Poisson or Cox model, and put a prior by sd on one coefficient."
    )
  }
}

# impreg/r/fitted_models.py reads this list.
export_parts <- function(parts) {
  names <- names(parts$estimates)
  estimated <- estimated_names(parts)
  df <- unname(as.double(parts$df))
  df[is.na(df)] <- Inf
  terms <- unname(parts$terms[names])
  exported <- list(
    estimates = as_mapping(parts$estimates, "estimates", as_number, "c(x = 1.8)"),
    cov = covariance_of(parts$cov, estimated, "vcov"), nobs = as_number(parts$nobs, "nobs"),
    df = if (length(df)) min(df), about = Filter(Negate(is.null), parts$about),
    coefficient_df = if (length(unique(df)) > 1L && length(df) == length(estimated)) df,
    terms = if (length(terms)) as.list(ifelse(is.na(terms), names, terms)),
    levels = lapply(parts$levels, as.list), refits_are_own = isTRUE(parts$refits_are_own),
    is_poisson = isTRUE(parts$is_poisson), collinear = export_collinear(parts)
  )
  refitted <- parts$refitted_columns
  if (is.null(refitted) && all(estimated %in% colnames(parts$columns))) {
    refitted <- parts$columns[, estimated, drop = FALSE]
  }
  if (is.null(refitted) && exported$refits_are_own) refuse_lost_columns()
  if (length(refitted) && !is.null(parts$holding)) {
    exported[c("columns", "refitted", "holding")] <-
      list(refitted, as.list(colnames(refitted)), parts$holding)
  }
  exported
}

# The columns from which Python finds what the dropped ones depend on. A cut point has none.
export_collinear <- function(parts) {
  is_kept <- unname(!is.na(parts$estimates))
  if (all(is_kept)) {
    return(NULL)
  }
  places <- match(names(parts$estimates), colnames(parts$columns))
  if (anyNA(places[!is_kept])) refuse_lost_columns()
  columns <- parts$columns[, places, drop = FALSE]
  columns[, is.na(places)] <- 0
  rows <- default_to(parts$is_weighted, TRUE)
  list(
    kept = as.list(is_kept), columns = columns[rows, , drop = FALSE],
    remainders = default_to(parts$nuisance, identity)(columns)[rows, , drop = FALSE]
  )
}

refuse_lost_columns <- function() {
  refuse("R could not rebuild the model's columns. Fit it again where its data can be found.")
}
