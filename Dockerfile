# Untested: it was written where no Docker engine could run.
FROM python:3.13-slim
COPY . /source
RUN pip install --no-cache-dir -c /source/constraints.txt "/source[postgres]" \
    && rm -r /source \
    && useradd --create-home --home-dir /data rulebard
USER rulebard
ENV RULEBARD_HOME=/data RULEBARD_LOG=json
VOLUME /data
EXPOSE 8020
HEALTHCHECK CMD ["python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:8020/readyz')"]
ENTRYPOINT ["rulebard"]
CMD ["serve", "--host", "0.0.0.0"]
