import pytest

from logreg_book import datasets


@pytest.fixture
def write_file(tmp_path):
    def write(content, name="my data.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write


@pytest.fixture
def read_content(write_file):
    """Write text or bytes to a file, and read it with `from_file`."""

    def read(content, target="y", **arguments):
        return datasets.from_file(write_file(content), target=target, **arguments)

    return read


@pytest.fixture
def answer_questions():
    """Expect questions that match `pattern`, and return the result of the suggested call."""

    def answer(pattern, function, *args, **kwargs):
        with pytest.raises(ValueError, match=f"(?s){pattern}") as caught:
            function(*args, **kwargs)
        return eval(str(caught.value).splitlines()[-1], {"datasets": datasets})

    return answer
