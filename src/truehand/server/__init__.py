"""The tools and the agent, served over REST and MCP."""
