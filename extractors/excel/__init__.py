"""What XLS, XLSB and XLSX share: calamine reads the cells, and a survey finds the rest."""
