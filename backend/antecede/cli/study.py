def study() -> None:
    raise NotImplementedError
