# The figures as ggplot2 objects, from the same marks that plot() draws.

#' @rdname plot.impreg
#' @exportS3Method ggplot2::autoplot
autoplot.impreg <- function(object, kind = NULL, coefficients = NULL, # nolint: object_name_linter.
                            level = 0.95, threshold = 0, labels = NULL, lincoms = NULL,
                            exponentiate = FALSE, scenarios = NULL, ...) {
  check_no_more(...)
  figure <- ask_figure(
    object, kind, coefficients, level, threshold, labels, lincoms, exponentiate, scenarios
  )
  panels <- figure$panels
  plot <- ggplot2::ggplot() +
    lapply(mark_layers(panels), geom_marks, figure$legend) +
    geom_labels(panels, figure$columns) +
    axis_scale(panels[[1L]], "x") +
    axis_scale(panels[[1L]], "y") +
    legend_scale(figure$legend) +
    figure_theme() +
    ggplot2::labs(
      x = shared_title(panels, "x"), y = shared_title(panels, "y"), alt = figure$caption,
      caption = or_null(paste(strwrap(figure$note, 90L), collapse = "\n"))
    )
  if (length(panels) > 1L) {
    return(plot + facet_panels(panels, figure$columns))
  }
  only <- panels[[1L]]
  plot + ggplot2::labs(title = or_null(only$title), subtitle = or_null(only$subtitle))
}

or_null <- function(text) {
  if (nzchar(text)) text
}

# Marks of one style share a layer, as far as each panel's order of drawing allows.
mark_layers <- function(panels) {
  layers <- list()
  for (panel in seq_along(panels)) {
    at <- 1L
    for (mark in panels[[panel]]$marks) {
      is_alike <- vapply(layers, function(layer) identical(layer$style, mark$style), NA)
      at <- c(which(is_alike & seq_along(layers) >= at), length(layers) + 1L)[1L]
      if (at > length(layers)) layers[[at]] <- list(style = mark$style, marks = list())
      points <- list(x = as.double(unlist(mark$x)), y = as.double(unlist(mark$y)), panel = panel)
      layers[[at]]$marks <- c(layers[[at]]$marks, list(points))
    }
  }
  layers
}

geom_marks <- function(layer, legend) {
  style <- layer$style
  gathered <- function(name) unlist(lapply(layer$marks, `[[`, name))
  sizes <- lengths(lapply(layer$marks, `[[`, "x"))
  data <- data.frame(
    x = gathered("x"), y = gathered("y"), panel = rep(gathered("panel"), sizes),
    mark = rep(seq_along(sizes), sizes)
  )
  mapping <- list(x = quote(x), y = quote(y), group = quote(mark))
  # The keys are mapped to alpha, which changes no mark and leaves colour free for the user.
  mapping$alpha <- Find(function(key) identical(key$style, style), legend)$label
  mapping <- do.call(ggplot2::aes, mapping)
  width <- style$width * 96 / 72 / ggplot2::.pt
  switch(style$shape,
    line = ggplot2::geom_path(
      mapping, data,
      colour = style$colour, linewidth = width, linetype = style$dash
    ),
    points = ggplot2::geom_point(mapping, data, colour = style$colour, size = width, stroke = 0),
    polygon = ggplot2::geom_polygon(
      mapping, data,
      colour = style$colour, fill = if (nzchar(style$fill)) style$fill else NA,
      linewidth = width, linetype = style$dash
    )
  )
}

geom_labels <- function(panels, columns) {
  rows <- lapply(seq_along(panels), function(panel) {
    lapply(panels[[panel]]$labels, function(label) data.frame(label, panel = panel))
  })
  data <- do.call(rbind, unlist(rows, recursive = FALSE))
  if (is.null(data)) {
    return(NULL)
  }
  ggplot2::geom_text(
    do.call(ggplot2::aes, list(x = quote(x), y = quote(y), label = quote(text))), data,
    fontface = ifelse(data$bold, "bold", "plain"), lineheight = 0.9,
    size = (if (columns > 1L) 7 else 9) / ggplot2::.pt
  )
}

# Marks may run past the limits. They are kept whole, and the panel clips them.
axis_scale <- function(panel, side) {
  scale <- if (side == "x") ggplot2::scale_x_continuous else ggplot2::scale_y_continuous
  axis <- panel[[side]]
  scale(
    limits = unlist(axis$limits), breaks = as.double(unlist(axis$ticks)),
    labels = as.character(unlist(axis$tick_labels)), minor_breaks = NULL, expand = c(0, 0),
    oob = function(values, ...) values, guide = ggplot2::guide_axis(check.overlap = side == "x")
  )
}

legend_scale <- function(legend) {
  if (!length(legend)) {
    return(NULL)
  }
  labels <- vapply(legend, `[[`, "", "label")
  ggplot2::scale_alpha_manual(
    NULL,
    values = rep(NA_real_, length(labels)), breaks = labels, na.value = NA_real_,
    guide = ggplot2::guide_legend(nrow = if (length(labels) > 3L) 2L)
  )
}

axis_titles <- function(panels, side) {
  vapply(panels, function(panel) panel[[side]]$label, "")
}

shared_title <- function(panels, side) {
  titles <- setdiff(axis_titles(panels, side), "")
  if (length(titles) == 1L) titles
}

# ggplot2 has one scale for all facets, so this facet hands each panel its own.
facet_panels <- function(panels, columns) {
  headings <- facet_headings(panels, if (columns > 1L) "\n" else "; ")
  facet <- ggplot2::facet_wrap(
    "panel",
    ncol = max(columns, ceiling(length(panels) / 6)), scales = "free",
    labeller = function(variables) list(headings[as.integer(variables$panel)])
  )
  ggplot2::ggproto(NULL, facet, init_scales = function(layout, x_scale = NULL, y_scale = NULL,
                                                       params) {
    sides <- c(x = "x", y = "y")[c(!is.null(x_scale), !is.null(y_scale))]
    lapply(sides, function(side) lapply(panels[layout$panel], axis_scale, side))
  })
}

# Axes' titles that differ between the panels have nowhere to go but their headings.
facet_headings <- function(panels, separator) {
  lines <- cbind(vapply(panels, `[[`, "", "title"), vapply(panels, `[[`, "", "subtitle"))
  for (side in c("x", "y")) {
    titles <- gsub("\n", " ", axis_titles(panels, side), fixed = TRUE)
    if (is.null(shared_title(panels, side))) {
      lines <- cbind(lines, ifelse(nzchar(titles), paste0(side, ": ", titles), ""))
    }
  }
  apply(lines, 1L, function(own) paste(own[nzchar(own)], collapse = separator))
}

figure_theme <- function() {
  ggplot2::theme_classic() + ggplot2::theme(
    legend.position = "bottom", strip.background = ggplot2::element_blank(),
    strip.text = ggplot2::element_text(hjust = 0, face = "bold"),
    axis.line = ggplot2::element_line(colour = "grey40", linewidth = 0.3),
    plot.caption = ggplot2::element_text(colour = "grey30", hjust = 0.5),
    plot.margin = ggplot2::margin(6, 14, 6, 6), panel.spacing.x = ggplot2::unit(14, "pt")
  )
}
