# Results of a model with a log or logit link, as ratios.

# The thresholds on the coefficients' scale. Python refuses a fit that has no ratios.
read_threshold <- function(fit, threshold, exponentiate) {
  if (isFALSE(exponentiate)) {
    return(threshold)
  }
  unlist(ask_fit(fit, "read_threshold", as_threshold(threshold), exponentiate))
}

on_scale <- function(table, exponentiate) {
  if (!exponentiate) {
    return(table)
  }
  located <- intersect(names(table), c("ls", "mean_lower", "mean_upper", "ci_lower", "ci_upper"))
  table[located] <- exp(table[located])
  table[setdiff(names(table), c("ratio_lower", "ratio_upper"))]
}
