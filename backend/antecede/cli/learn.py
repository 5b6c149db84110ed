def learn() -> None:
    raise NotImplementedError
