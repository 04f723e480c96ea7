"""Parse the book's sources: the table of contents, blocks, quizzes, exercises, links and claims."""
