# The parts of survival and ordinal models. model_parts.R says what parts are.

cox_parts <- function(model, parts) {
  if (inherits(model, "coxphms")) refuse("A multi-state model must go to from_estimates().")
  parts[c("df", "nobs")] <- list(Inf, model$nevent)
  parts$about[c("family", "link", "unit")] <- list("cox", "log", "event")
  parts$about[c("rows", "events")] <- list(as.integer(model$n[[1L]]), as.double(model$nevent))
  if (inherits(model, "clogit")) parts$about[c("family", "link")] <- list("binomial", "logit")
  parts <- with_robust_errors(parts, model)
  if (inherits(model, "svycoxph")) {
    parts$about[c("covariance", "is_robust")] <- list(survey_covariance, FALSE)
  }
  parts$terms <- stats::setNames(
    rep(names(model$assign), lengths(model$assign)), names(model$coefficients)[unlist(model$assign)]
  )
  if (length(attr(model$terms, "specials")$tt)) {
    return(parts)
  }
  if (inherits(model, "coxph.penal")) penalised_parts(model, parts) else partial_parts(model, parts)
}

with_robust_errors <- function(parts, model) {
  if (!is.null(model$naive.var)) {
    parts$about[c("covariance", "is_robust")] <- list("robust", TRUE)
    parts$model_based_cov <- attempt(`dimnames<-`(model$naive.var, dimnames(parts$cov)))
  }
  parts
}

# A Cox model whose partial likelihood can be followed.
partial_parts <- function(model, parts) {
  frame <- attempt(stats::model.frame(model))
  parts$columns <- attempt(stats::model.matrix(model))
  check_same_rows(model, parts$columns, stats::model.offset(frame))
  y <- default_to(model$y, stats::model.response(frame))
  layer <- cox_layers(model, frame)
  parts$nuisance <- function(columns) {
    columns[is_never_at_risk(y, layer), ] <- NA
    means <- apply(columns, 2L, function(column) {
      stats::ave(column, layer, FUN = function(each) mean(each, na.rm = TRUE))
    })
    replace(columns - means, is.na(columns), 0)
  }
  parts$holding <- cox_refits(model, frame)
  parts$refits_are_own <- is.null(parts$about$covariance)
  weights <- stats::model.weights(frame)
  if (parts$refits_are_own && !is.null(weights) && !is.null(whole_total(weights))) {
    parts$nobs <- parts$about$events <- as.double(sum(weights * y[, ncol(y)]))
  }
  parts
}

# A row that ends before its stratum's first event says nothing, whatever its columns hold.
is_never_at_risk <- function(y, layer) {
  ends <- y[, ncol(y) - 1L]
  ends < stats::ave(ifelse(y[, ncol(y)] > 0, ends, Inf), layer, FUN = min)
}

# A plain Cox model of the terms that have no penalty stands in for one with frailties or splines.
penalised_parts <- function(model, parts) {
  frame <- attempt(stats::model.frame(model))
  free <- names(model$coefficients)[unlist(model$assign[names(which(model$pterms == 0))])]
  free <- intersect(intersect(free, estimated_names(parts)), colnames(parts$columns))
  parts$nuisance <- centred
  if (identical(nrow(frame), nrow(parts$columns)) && length(free)) {
    parts$refitted_columns <- parts$columns[, free, drop = FALSE]
    parts$holding <- cox_refits(model, frame)
  }
  parts
}

centred <- function(columns) {
  sweep(columns, 2L, colMeans(columns))
}

# An exponential model, which is a Poisson one of the events, stands in for the others.
survreg_parts <- function(model, parts) {
  parts <- with_robust_errors(parts, model)
  y <- model$y
  is_plain <- identical(attr(y, "type"), "right") && !inherits(model, "survreg.penal")
  if (is_plain && identical(nrow(y), nrow(parts$columns))) {
    parts$about$events <- as.double(sum(y[, 2L]))
    parts$holding <- glm_refits(y[, 2L], rep(1, nrow(y)), 0, "count", "log")
  }
  parts
}

# A logistic model of every cut of the outcome stands in for an ordinal one.
ordinal_parts <- function(model, parts) {
  link <- default_to(model[["link"]], model$method)
  parts$about$link <- if (link == "logistic") "logit" else link
  parts$nuisance <- centred
  frame <- attempt(stats::model.frame(model))
  if (is.null(frame) || !identical(nrow(frame), nrow(parts$columns))) {
    return(parts)
  }
  if (inherits(model, "clm")) { # Its own matrix lacks the collinear columns.
    parts$columns <- stats::model.matrix(model$terms, frame, model$contrasts)
  }
  slopes <- setdiff(intersect(estimated_names(parts), colnames(parts$columns)), "(Intercept)")
  ranks <- as.integer(droplevels(as.factor(stats::model.response(frame))))
  rows <- rep(seq_along(ranks), max(ranks) - 1L)
  cuts <- rep(seq_len(max(ranks) - 1L), each = length(ranks))
  points <- diag(max(cuts))[cuts, , drop = FALSE]
  colnames(points) <- paste("cut point", seq_len(max(cuts)))
  parts$refitted_columns <- cbind(points, parts$columns[rows, slopes, drop = FALSE])
  weights <- if (!inherits(model, "svyolr")) stats::model.weights(frame)
  weights <- default_to(weights, rep(1, length(ranks)))[rows] / max(cuts)
  parts$holding <- glm_refits(as.double(ranks[rows] > cuts), weights, 0, "binomial", "logit")
  parts
}
