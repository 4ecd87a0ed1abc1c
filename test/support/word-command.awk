# word-agent.js as a command. A search starts it a hundred times, and awk starts far sooner than Node.
# Split at its quotes, a trial is {"query":"…","skills":[{"name":"…","description":"…"},…],"run":0}.
BEGIN { FS = "\"" }
{
  split($4, words, " ")
  for (field = 8; $field == "name"; field += 8) {
    description = " " $(field + 6) " "
    gsub(/[^A-Za-z0-9_]+/, " ", description)
    for (word in words) {
      if (index(description, " " words[word] " ")) {
        loaded = loaded (loaded ? "," : "") "\"" $(field + 2) "\""
        break
      }
    }
  }
  print "{\"loaded\": [" loaded "]}"
}
