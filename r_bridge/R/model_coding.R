# How another package's model turns new rows into columns, so that predict() can do the same.

# Gives the design and recipe for Python (`plain`), what the R object keeps, and the fitted rows.
# It is NULL unless the model's formula gives back the very columns and offset that were fitted.
model_coding <- function(model, parts) {
  if (inherits(model, "mira")) {
    return(pooled_coding(model))
  }
  if (!is.null(hidden_part(model))) {
    return(NULL)
  }
  attempt({
    frame <- fixed_frame(model)
    terms <- attr(frame, "terms")
    contrasts <- attr(parts$columns, "contrasts")
    columns <- stats::model.matrix(terms, frame, contrasts)
    offset <- stats::model.offset(frame)
    stopifnot(
      identical(colnames(columns), names(parts$estimates)),
      all.equal(c(columns), c(parts$columns[, colnames(columns)])),
      all(abs(default_to(offset, 0) - model_offset(model)) < 1e-8)
    )
    frame[[1L]] <- numeric(nrow(frame)) # An outcome need not be a single column of numbers.
    call <- stats::getCall(model)
    call <- call[c(1L, which(names(call) == "offset"))]
    exported <- export_model(frame, contrasts, call, python_bridge()$most_columns)
    # Any variable of one of these lengths is data, and is not saved. The last is before a subset.
    rows <- nrow(frame) + c(0L, length(attr(frame, "na.action")))
    rows <- c(rows, NROW(attempt(eval(terms[[2L]], environment(terms)))))
    kept <- list(
      terms = lean_terms(terms, call, NULL, rows),
      variables = exported$used, kinds = exported$kinds, xlevels = exported$xlevels,
      offset = lean_call(call)$offset, is_mixed = inherits(model, c("merMod", "lme"))
    )
    list(plain = unname(exported$plain[c("design", "recipe")]), kept = kept, frame = frame)
  })
}

# A basis such as poly(x, 2) is learnt from each imputation, and then no one coding serves them all.
pooled_coding <- function(model) {
  each <- lapply(model$analyses, function(one) model_coding(one, model_parts(one)))
  is_alike <- vapply(each, function(one) identical(one$plain, each[[1L]]$plain), NA)
  if (all(is_alike)) each[[1L]][c("plain", "kept")]
}

# The model frame of the fixed part alone.
fixed_frame <- function(model) {
  if (inherits(model, "lm")) {
    return(stats::model.frame(model))
  }
  if (inherits(model, "merMod")) {
    whole <- stats::model.frame(model)
    terms <- stats::terms(model)
    frame <- whole[vapply(as.list(attr(terms, "variables"))[-1L], one_line, "")]
    frame[["(offset)"]] <- whole[["(offset)"]]
    attr(terms, "dataClasses") <- vapply(frame, stats::.MFclass, "")
    return(structure(frame, terms = terms, na.action = attr(whole, "na.action")))
  }
  if (inherits(model, "fixest")) {
    rows <- fixest::fixest_data(model, sample = "estimation")
    return(stats::model.frame(model$fml, rows, drop.unused.levels = TRUE))
  }
  if (inherits(model, c("lme", "gls"))) {
    return(stats::model.frame(model$terms, nlme::getData(model), drop.unused.levels = TRUE))
  }
  stats::model.frame(model)
}

model_offset <- function(model) {
  if (inherits(model, "merMod")) {
    return(lme4::getME(model, "offset"))
  }
  framed <- function() stats::model.offset(stats::model.frame(model))
  default_to(attempt(default_to(model[["offset"]], framed())), 0)
}

# Names what the model's own predictions hold that no row of columns could give.
hidden_part <- function(model) {
  if (inherits(model, "clogit")) {
    "an effect for each group"
  } else if (inherits(model, "coxph")) {
    "a baseline hazard"
  } else if (inherits(model, ordinal_classes)) {
    "cut points"
  } else if (inherits(model, c("nls", "nlme", "gnls", "nlmerMod"))) {
    "a curve of its own"
  } else if (inherits(model, "Arima")) {
    "a history"
  } else if (inherits(model, "fixest") && length(model$fixef_vars)) {
    "absorbed effects"
  }
}

# Names what predictions from the coefficients would leave out, if there is anything.
unpredicted_part <- function(model, coding) {
  if (inherits(model, "mira")) model <- model$analyses[[1L]]
  in_formula <- attr(attempt(stats::terms(model)), "offset")
  has_offset <- length(in_formula) || any(model_offset(model) != 0)
  default_to(hidden_part(model), if (has_offset && is.null(coding)) "an offset")
}
