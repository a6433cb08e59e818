for (name in names(model_grid)) {
  test_that(paste("with n0 = 0 the model", name, "is lm's"), {
    model <- eval(model_grid[[name]])
    aliased <- anyNA(coef(model))
    prior <- impreg_prior(setNames(list(c(-1, 1)), free_coefficient(model)), n0 = 0)
    call <- model$call
    call[[1L]] <- quote(impreg)
    call$prior <- prior
    for (call in list(call, quote(impreg(model, prior = prior)))) {
      expect_warning(fit <- eval(call), if (!aliased) NA, class = if (aliased) "impreg_warning")
      expect_identical(dimnames(confint(fit)), dimnames(confint(model)))
      expect_close(coef(fit), cbind(coef(model), coef(model)))
      expect_close(summary(fit)$coefficients$ls_se, sqrt(diag(vcov(model))))
      expect_close(confint(fit), confint(model))
      expect_close(sigma(fit), sigma(model))
      expect_equal(nobs(fit), nobs(model))
      expect_true(cross_check(fit)$passed)
      if (aliased || is.null(call$data)) next
      data <- eval(call$data)
      rows <- data[rownames(model.frame(model))[c(1, 5, 9)], ]
      expect_close(
        predict(revived(fit), rows, "prediction", weights = 2)[-1L],
        predict(model, rows, interval = "prediction", weights = 2)
      )
    }
  })
}
