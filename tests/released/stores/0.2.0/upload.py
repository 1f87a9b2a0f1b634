RETRIES = 3


def upload():
    return RETRIES
