def learn_compact(job):
    pass
