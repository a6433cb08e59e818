# Rebuilds each report whose analysis file or data have changed: ./run make -C reports
all: birthweight/birthweight.pdf anorexia/anorexia.pdf crime/crime.pdf unions/unions.pdf \
	walter/walter.pdf

.SECONDEXPANSION:
%.pdf: $$(@D)/analysis.toml $$(wildcard $$(@D)/*.csv)
	impreg run $< $(FLAGS)
	impreg verify $@

.PHONY: all
