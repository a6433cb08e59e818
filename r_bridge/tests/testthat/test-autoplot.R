walters <- function() {
  impreg(mpg ~ 0 + wt + qsec, mtcars, list(wt = c(-6, -2), qsec = 1:2), n0 = c(8, 32), sigma = 3)
}

test_that("a ggplot has every point and every axis of each kind of figure", {
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  for (kind in c("map", "bounds", "strength", "distribution", "region", "canonical", "residuals")) {
    figure <- plot(walters(), kind)
    built <- ggplot2::ggplot_build(ggplot2::autoplot(walters(), kind))
    expect_no_warning(ggplot2::ggplot_gtable(built))
    points <- do.call(rbind, lapply(built$data, `[`, c("x", "y", "PANEL")))
    for (number in seq_along(figure$panels)) {
      panel <- figure$panels[[number]]
      for (side in c("x", "y")) {
        expected <- unlist(lapply(c(panel$marks, panel$labels), `[[`, side))
        expect_equal(sort(points[points$PANEL == number, side]), sort(expected))
        axis <- built$layout$panel_params[[number]][[side]]
        expect_equal(axis$continuous_range, unlist(panel[[side]]$limits))
        expect_equal(axis$get_labels(), unlist(panel[[side]]$tick_labels))
      }
    }
  }
})

test_that("scenarios are rows of the forest", {
  doubt <- list(Doubter = impreg_prior(list(wt = 0), n0 = 5))
  built <- ggplot2::ggplot_build(ggplot2::autoplot(walters(), "bounds", "wt", scenarios = doubt))
  expect_match(built$layout$panel_params[[1L]]$y$get_labels(), "Doubter", all = FALSE)
})

test_that("plot takes titles", {
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  several <- plot(walters(), "strength", main = "Cars", xlab = "Rows", ylab = quote(beta))
  expect_equal(several$title, "Cars")
  expect_equal(several$panels[[2L]]$x$label, "Rows")
  expect_equal(plot(walters(), coefficients = "wt", main = "Cars")$panels[[1L]]$title, "Cars")
  expect_error(plot(walters(), main = 1:2), "main must be one string")
  far <- from_estimates(c(x = 1e9), matrix(1e-6), mean = list(x = 1e9), n0 = 5, nobs = 50)
  expect_match(plot(far, xlab = "Mine")$panels[[1L]]$x$label, "^Mine\n\\(offset from 1,000")
})

test_that("Walter's model has n1 and a covariance", {
  expect_equal(walters()$n1, c(lower = 40, upper = 64))
  inverse <- solve(crossprod(as.matrix(mtcars[c("wt", "qsec")])))
  expected <- list(lower = 32 * 9 / 64 * inverse, upper = 32 * 9 / 40 * inverse)
  expect_equal(posterior_cov(walters()), expected)
})
