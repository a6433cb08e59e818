# Predicting from a fit that was read from a file.

# A fit from a file has no terms, so Python evaluates its formula on the raw columns.
predict_loaded <- function(fit, newdata, weights, asked) {
  newdata <- refusing("newdata is not a table", as.data.frame(newdata, optional = TRUE))
  weights <- as_optional(new_weights(weights, newdata), function(values) as.array(values + 0))
  is_vector <- function(values) (is.atomic(values) || is_temporal(values)) && !is.matrix(values)
  columns <- lapply(Filter(is_vector, newdata), export_raw_column)
  answer <- ask_fit(fit, "predict_columns", columns, nrow(newdata), weights, asked)
  with_row_names(import_table(answer), newdata)
}

# Dates, times and durations all travel as seconds, and long identifiers as their digits.
export_raw_column <- function(values) {
  load_methods(list(values))
  if (inherits(values, "integer64") && is_long(values)) {
    values <- as.character(values)
  }
  values <- plain_column(values)
  if (is.character(values) || is.factor(values)) {
    values <- as.factor(values)
    codes <- as.array(export_values(values))
    return(list(kind = "factor", values = codes, levels = as.list(levels(values))))
  }
  if (is_duration(values)) {
    return(list(kind = "duration", values = as.array(as.double(values, units = "secs"))))
  }
  if (is_temporal(values)) {
    return(list(kind = "time", values = as.array(seconds_since_1970(values))))
  }
  list(kind = if (is.logical(values)) "logical" else "number", values = as.array(as.double(values)))
}
