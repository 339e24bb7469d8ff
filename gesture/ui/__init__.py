"""The Streamlit app. All of it is private."""
