def sample(text: str) -> bytes:
    quoted = text.replace("'", "''")
    return f"CREATE TABLE t (id int, note text);\nINSERT INTO t VALUES (1, '{quoted}');\n".encode()
