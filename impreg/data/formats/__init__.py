"""Binary file formats: Excel, Parquet, R, Stata, SPSS and SAS."""
