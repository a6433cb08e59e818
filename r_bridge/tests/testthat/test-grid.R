for (name in names(model_grid)) {
  test_that(paste("with n0 = 0 the model", name, "is lm's"), {
    model <- eval(model_grid[[name]])
    aliased <- anyNA(coef(model))
    prior <- impreg_prior(setNames(list(c(-1, 1)), free_coefficient(model)), n0 = 0)
    call <- model$call
    call[[1L]] <- quote(impreg)
    call$prior <- prior
    expected <- cbind(coef(model), sqrt(diag(vcov(model))), confint(model))
    for (each in list(call, quote(impreg(model, prior = prior)))) {
      if (aliased) expect_warning(fit <- eval(each), "Collinear") else fit <- eval(each)
      table <- coef(summary(fit))[c("mean_lower", "ls_se", "ci_lower", "ci_upper")]
      expect_close(table, expected)
      expect_close(c(sigma(fit) / sigma(model), nobs(fit) / nobs(model)), c(1, 1))
      expect_true(identical(rownames(table), rownames(expected)) && cross_check(fit)$passed)
      if (aliased || is.null(call$data)) next
      rows <- eval(call$data)[rownames(model.frame(model))[c(1, 5, 9)], ]
      expect_close(
        predict(revived(fit), rows, "prediction", weights = 2)[-1L],
        suppressWarnings(predict(model, rows, interval = "prediction", weights = 2))
      )
    }
  })
}
