#' Plot prior against posterior
#'
#' Draws the report's figures with base graphics, on the current device. `autoplot()` gives the
#' same figures as ggplot2 objects, to which themes, titles and layers can be added.
#'
#' | `kind` | shows |
#' |---|---|
#' | `"map"` | the verdict under every normal prior on one quantity, with your priors as a box |
#' | `"bounds"` | prior, least squares and posterior, with any `scenarios`, as a forest plot |
#' | `"strength"` | the bounds against the prior's strength, with the tipping points |
#' | `"distribution"` | prior and posterior bands of distribution functions |
#' | `"region"` | for two bounded coefficients, the prior box and the set of posterior means |
#' | `"canonical"` | in Walter's model, the slanted sets of two canonical parameters |
#' | `"residuals"` | least-squares residuals against fitted values and normal quantiles |
#'
#' @param x,object A fit made by [impreg()].
#' @param kind The figure. The default is `"bounds"`, or `"map"` for a fit that has no prior.
#' @param coefficients Their names. The default is the first twelve that have a prior. A map
#'   also takes combinations, such as `"a - b"`, and by default shows at most four.
#' @inheritParams write_report
#' @inheritParams summary.impreg
#' @param main The title. It replaces that of a single panel, and goes above several.
#' @param xlab,ylab The axes' titles, for every panel.
#' @param ... Not used.
#' @return `plot()` returns the figure invisibly, as a list of plain data with its `caption`.
#'   `autoplot()` returns a ggplot, with a facet for each panel.
#' @examples
#' fit <- impreg(mpg ~ wt + hp, mtcars, mean = list(wt = c(-6, -2), hp = c(-0.1, 0)), n0 = c(2, 10))
#' plot(fit)
#' plot(fit, "strength", "wt", main = "Weight", ylab = "Miles per gallon")
#' plot(impreg(mpg ~ wt + hp, mtcars), coefficients = "wt")
#' @export
plot.impreg <- function(x, kind = NULL, coefficients = NULL, level = 0.95, threshold = 0,
                        labels = NULL, lincoms = NULL, exponentiate = FALSE, main = NULL,
                        xlab = NULL, ylab = NULL, scenarios = NULL, ...) {
  check_no_more(...)
  figure <- ask_figure(
    x, kind, coefficients, level, threshold, labels, lincoms, exponentiate, scenarios
  )
  figure <- with_titles(figure, main, xlab, ylab)
  grDevices::dev.hold()
  on.exit(grDevices::dev.flush())
  draw_figure(figure)
  invisible(figure)
}

ask_figure <- function(fit, kind, coefficients, level, threshold, labels, lincoms, exponentiate,
                       scenarios) {
  options <- view_options(level, threshold, labels, lincoms)
  options$exponentiate <- exponentiate
  if (!is.null(coefficients)) {
    options$coefficients <- lapply(unname(as.list(coefficients)), as_text, "coefficients")
  }
  if (!is.null(kind)) kind <- as_text(kind, "kind")
  ask_fit(fit, "figure", kind, options, as_scenarios(scenarios))
}

with_titles <- function(figure, main, xlab, ylab) {
  for (position in seq_along(figure$panels)) {
    panel <- figure$panels[[position]]
    panel$x$label <- axis_title(xlab, "xlab", panel$x$label)
    panel$y$label <- axis_title(ylab, "ylab", panel$y$label)
    figure$panels[[position]] <- panel
  }
  main <- as_optional(main, as_title, "main")
  if (length(figure$panels) > 1L) {
    figure$title <- main
  } else if (!is.null(main)) {
    figure$panels[[1L]]$title <- main
  }
  figure
}

# As in base graphics, a title may be an expression of plotmath.
as_title <- function(title, argument) {
  if (is.language(title)) as.expression(title) else as_text(title, argument)
}

# An axis whose ticks are offsets says so in its title, and could not be read without that.
axis_title <- function(given, argument, own) {
  if (is.null(given)) {
    return(own)
  }
  given <- as_title(given, argument)
  offset <- regmatches(own, regexpr("(?<=^O|\\(o)ffset from [^)]*", own, perl = TRUE))
  if (!length(offset)) {
    return(given)
  }
  offset <- paste0("(o", offset, ")")
  if (is.character(given)) {
    return(paste0(given, "\n", offset))
  }
  as.expression(call("~", given[[1L]], offset))
}

lines_of <- function(text) {
  if (is.character(text)) lengths(strsplit(text, "\n", fixed = TRUE)) else 1L
}

draw_figure <- function(figure) {
  count <- length(figure$panels)
  columns <- min(count, max(figure$columns, ceiling(count / 4)))
  rows <- ceiling(count / columns)
  old <- graphics::par(c("mfrow", "cex", "mex", "mar", "omi", "mgp", "tcl", "las", "lend"))
  on.exit(graphics::par(old))
  graphics::par(mfrow = c(rows, columns))
  device <- graphics::par("din")
  cex <- min(0.9, device[1L] / columns / 3.6, device[2L] / rows / 1.9)
  # A panel keeps roughly its shape on a tall device.
  shape <- figure$size[[2L]] / figure$size[[1L]]
  tallest <- rows * max(1.5 * shape * device[1L] / columns, 2 * cex)
  key <- if (length(figure$legend)) 0.6 * cex else 0
  note <- strwrap(figure$note, 16 * device[1L] / cex)
  foot <- if (nzchar(figure$note)) (0.2 * length(note) + 0.1) * cex else 0
  head <- if (is.null(figure$title)) 0 else 0.3 * cex * lines_of(figure$title)
  spare <- max(0, device[2L] - head - key - foot - tallest) / 2
  graphics::par(
    cex = cex, omi = c(foot + key + spare, 0, spare + head, 0), mgp = c(2, 0.6, 0), tcl = -0.3,
    las = 1L, lend = "butt"
  )
  for (panel in figure$panels) draw_panel(panel, figure$size)
  if (head) graphics::mtext(figure$title, outer = TRUE, font = 2L, cex = 1.15 * cex)
  if (key) draw_legend(figure$legend, spare + foot + key)
  if (foot) draw_note(note, spare + foot / 2)
}

# Centred under the panels, `height` inches above the device's lower edge.
draw_note <- function(lines, height) {
  graphics::text(
    graphics::grconvertX(0.5, "ndc"), graphics::grconvertY(height, "inches"),
    paste(lines, collapse = "\n"),
    col = "grey30", cex = 0.8, xpd = NA
  )
}

# The labels' places suit 9-point text in a panel of the given size, so the text scales with it.
draw_labels <- function(labels, size) {
  room <- min(graphics::par("pin") / (unlist(size) - c(0.85, 0.55)))
  cex <- min(1, 8 * room / (graphics::par("ps") * graphics::par("cex")))
  for (label in labels) {
    graphics::text(label$x, label$y, label$text, font = if (label$bold) 2L else 1L, cex = cex)
  }
}

draw_panel <- function(panel, size) {
  widths <- graphics::strwidth(c("", unlist(panel$y$tick_labels)), "inches")
  ticks <- max(widths) / (graphics::par("cin")[2L] * graphics::par("cex")) + 1
  heading <- 0.8 + 1.1 * lines_of(panel$title) + nzchar(panel$subtitle)
  graphics::par(mar = c(
    2.2 + lines_of(panel$x$label), ticks + lines_of(panel$y$label) + 0.4, heading, 1.4
  ))
  graphics::plot.new()
  graphics::plot.window(unlist(panel$x$limits), unlist(panel$y$limits), xaxs = "i", yaxs = "i")
  for (mark in panel$marks) draw_mark(unlist(mark$x), unlist(mark$y), mark$style)
  draw_labels(panel$labels, size)
  graphics::axis(1L, unlist(panel$x$ticks), unlist(panel$x$tick_labels), col = "grey40")
  graphics::axis(
    2L, unlist(panel$y$ticks), unlist(panel$y$tick_labels),
    col = "grey40", gap.axis = -1
  )
  graphics::box(bty = "l", col = "grey40")
  graphics::title(xlab = panel$x$label, line = 0.8 + lines_of(panel$x$label))
  graphics::title(ylab = panel$y$label, line = ticks)
  cex <- graphics::par("cex")
  graphics::mtext(panel$title, line = 0.3 + nzchar(panel$subtitle), adj = 0, font = 2L, cex = cex)
  graphics::mtext(panel$subtitle, line = 0.3, adj = 0, col = "grey30", cex = 0.9 * cex)
}

# R's line widths are in 1/96 inch, and its round marker is 0.45 of the point size across.
draw_mark <- function(x, y, style) {
  width <- style$width * 96 / 72
  switch(style$shape,
    line = graphics::lines(x, y, col = style$colour, lwd = width, lty = style$dash),
    points = graphics::points(
      x, y,
      pch = 16L, col = style$colour, cex = style$width / (0.45 * graphics::par("ps")) * 1.2
    ),
    polygon = graphics::polygon(
      x, y,
      col = if (nzchar(style$fill)) style$fill else NA, border = style$colour, lwd = width,
      lty = style$dash
    )
  )
}

# Centred under the panels, `top` inches above the device's lower edge, with the panels' own marks.
draw_legend <- function(keys, top) {
  old <- graphics::par(xpd = NA)
  on.exit(graphics::par(old))
  across <- function(inches) graphics::grconvertX(inches, "inches")
  up <- function(inches) graphics::grconvertY(inches, "inches")
  labels <- vapply(keys, `[[`, "", "label")
  widths <- graphics::strwidth(labels, "inches") + 0.5 * graphics::par("cex")
  shrink <- min(1, 0.97 * graphics::par("din")[1L] / sum(widths))
  unit <- 0.25 * graphics::par("cex") * shrink
  starts <- (graphics::par("din")[1L] - shrink * sum(widths)) / 2 + shrink * cumsum(c(0, widths))
  for (position in seq_along(keys)) {
    style <- keys[[position]]$style
    shape <- switch(style$shape,
      line = list(x = c(0, 1), y = c(0, 0)),
      points = list(x = 0.5, y = 0),
      polygon = list(x = c(0, 1, 1, 0), y = c(-1, -1, 1, 1) / 4)
    )
    draw_mark(across(starts[position] + unit * shape$x), up(top + unit * (shape$y - 1)), style)
    graphics::text(
      across(starts[position] + 1.25 * unit), up(top - 1.2 * unit), labels[position],
      adj = c(0, 0), cex = shrink
    )
  }
}
