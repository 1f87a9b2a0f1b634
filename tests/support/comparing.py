def record(result):
    return result["wins"], result["losses"], result["ties"]
