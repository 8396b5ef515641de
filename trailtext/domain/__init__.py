"""The types, units and thresholds that every part shares. They import only pydantic."""
