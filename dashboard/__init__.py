"""The Streamlit app: widgets and layout, and no formulas."""
