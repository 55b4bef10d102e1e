# The explorer and the command line. The database is a service of its own in docker-compose.yml.
FROM python:3.11-slim

WORKDIR /app
COPY . .
RUN pip install --no-cache-dir . && useradd --create-home lonscape
USER lonscape

EXPOSE 8501
HEALTHCHECK CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8501/_stcore/health')"]
# A published port reaches the container from outside its loopback.
CMD ["streamlit", "run", "explorer/app.py", "--server.address=0.0.0.0", "--server.headless=true"]
