"""Reading rows and trying out changes to them. It runs in the sandbox, so nothing here imports Django."""
