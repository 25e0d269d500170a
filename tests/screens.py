from importlib import import_module


def screen_of(lesson):
    return import_module(f"nnlib.ui.{lesson}.screen").Screen
